"""Study and sample quality. Larger inputs are noisy copies of the leukaemia example."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import Table, csv

from benchmarks import snr_baseline
from benchmarks.harness import Bench, Timing, time_call, time_command
from rnaqc_core import snr


def write_study(path: Path, gene_count: int, sample_count: int) -> Path:
    """Write a simulated table of the requested size, with the example's genes first."""
    values = snr.example().values
    generator = np.random.default_rng(gene_count)
    rows, columns = np.arange(gene_count) % len(values), np.arange(sample_count) % values.shape[1]
    cells = values.to_numpy()[np.ix_(rows, columns)] + generator.normal(
        0, 0.2, (gene_count, sample_count)
    )
    ids = [*values.index, *(str(10**9 + 3 * index) for index in range(gene_count))][:gene_count]
    table = pd.DataFrame(cells.round(3), index=pd.Index(ids, name="gene")).add_prefix("s")
    csv.write_csv(Table.from_pandas(table.reset_index()), path)
    return path


def time_scores(bench: Bench) -> None:
    """Time both scores on 2,000 genes by 128 samples, polished and without missing values."""
    reference = snr.load_reference()
    values = snr.polish(snr.example().values)
    # Other genes of the example substitute for the few reference genes that it lacks.
    substitute_genes = iter(values.index.difference(reference.genes))
    values = values.loc[
        [gene if gene in values.index else next(substitute_genes) for gene in reference.genes]
    ]
    values = values.set_axis(reference.genes)
    for name, score, baseline_score, target in (
        ("study", snr.score_study, snr_baseline.compute_study_snr, "0.14 s"),
        ("samples", snr.score_samples, snr_baseline.compute_sample_snr, "0.15 s"),
    ):
        with np.errstate(all="ignore"):
            baseline = time_call(
                partial(baseline_score, values.to_numpy(), reference.correlations), repeats=1
            )
        bench.add_row(
            "API",
            f"SNR of the {name}, 2,000 × 128",
            time_call(partial(score, values, reference), repeats=7),
            baseline=("plain NumPy", baseline),
            target=target,
        )


def run_benchmarks(bench: Bench) -> None:
    """Time the scores, and the API, command, report and panel at several sizes."""
    time_scores(bench)
    for gene_count, sample_count, target in (
        (5000, 12, "1.5 s"),
        (20_000, 100, ""),
        (20_000, 1000, ""),
    ):
        path = write_study(bench.directory / f"{sample_count}.csv", gene_count, sample_count)
        task = f"file to verdicts, {gene_count:,} × {sample_count:,}"
        bench.add_row("API", task, time_call(partial(snr.assess, path), repeats=1))
        bench.add_row("command", task, time_command("snr", path, "--samples"), target=target)
        bench.add_row(
            "notebook", task, time_command("snr", path, "--report", bench.directory / "report")
        )
        panel = bench.lab.open_panel(f"from rnaqc_widgets import SnrPanel\nSnrPanel({str(path)!r})")
        repaint_seconds = panel.measure_repaint("Flag noise above", [1, 2, 0.5, 4, 1.5])
        bench.add_row(
            "panel",
            f"threshold to repaint, {sample_count:,} samples",
            Timing(repaint_seconds),
            target="0.2 s",
        )
        bench.lab.close_notebook()
    largest_timing = time_command(
        "snr", write_study(bench.directory / "largest.csv", 20_000, 2000), "--samples"
    )
    bench.add_row(
        "command", "file to verdicts, 20,000 × 2,000", largest_timing, target="30 s, 2 GB"
    )
