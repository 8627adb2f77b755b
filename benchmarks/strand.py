"""Time strand calls against a full-folding baseline, and screens through each interface."""

from functools import partial

import RNA

from benchmarks.harness import Bench, Timing, time_call, time_command
from rnaqc_core import datasets, strand

TARGETS = {"default": "6×, aim 14×", "fast": "60×", "paper": ""}
# A simulated block gives 13 windows.
BLOCK_COUNTS = {"small": 8, "usual": 80, "10×": 800}


def fold_rows_and_consensus(alignments: list[strand.Alignment]) -> None:
    """Fold every row and the consensus on both strands, as RNAstrand and RNAz do."""
    for alignment in alignments:
        for rows in (alignment.rows, alignment.mirror().rows):
            RNA.alifold(list(rows))
            for row in rows:
                RNA.fold(row.replace("-", ""))


def run_benchmarks(bench: Bench) -> None:
    """Add the timings of the API, the command, the report and the panel to `bench`."""
    sample = list(strand.read(datasets.require_local_path("strand/data/benchmark.sto.gz")))[7::41]
    baseline = (
        "folding every row and the consensus",
        time_call(partial(fold_rows_and_consensus, sample), repeats=1),
    )
    for model, target in TARGETS.items():
        call = partial(strand.score, sample, model=model, jobs=1)
        timing = time_call(call, repeats=1 if model == "paper" else 3)
        task = f"{model} model, {len(sample)} Rfam alignments, one core"
        bench.add_row("API", task, timing, baseline=baseline, target=target)

    timing = time_command("strand", strand.example_file(), repeats=3)
    bench.add_row("command", "10 example alignments", timing, target="1.5 s")
    for size_label, block_count in BLOCK_COUNTS.items():
        path = bench.directory / f"{block_count}.maf"
        task = f"{13 * block_count:,} simulated windows ({size_label})"
        strand.write(strand.simulate_screen(block_count), path)
        loci_options = ("--loci", bench.directory / "loci.bed")
        bench.add_row(
            "command",
            f"fast model, {task}",
            time_command("strand", path, *loci_options, "--model", "fast"),
        )
        if size_label != "10×":
            bench.add_row(
                "command", f"default model, {task}", time_command("strand", path, *loci_options)
            )
        report_options = ("--windows", "--model", "fast", "--report", bench.directory / "report")
        bench.add_row(
            "notebook",
            f"command with report, fast model, {task}",
            time_command("strand", path, *report_options),
        )

        arguments = f"{str(path)!r}, windows=True, model='fast'"
        panel = bench.lab.open_panel(
            f"from rnaqc_widgets import StrandPanel; StrandPanel({arguments})"
        )
        seconds = panel.measure_repaint("Cutoff c", [0.1, 0.7, 0.3, 0.9, 0.2])
        bench.add_row("panel", f"cutoff slider, {task}", Timing(seconds), target="0.2 s")
