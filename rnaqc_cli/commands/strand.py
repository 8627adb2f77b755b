"""``rnaqc strand``: call the strand of each alignment's structured RNA."""

import tempfile
from pathlib import Path

import click
from click.core import ParameterSource

from rnaqc_cli.common import (
    MethodCommand,
    add_parallel_options,
    print_table,
    report_option,
    write_report,
)

_MAX_PARTS = 100  # even an empty part takes 10 kB, and a screen yields two a second


@click.command(cls=MethodCommand)
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--cutoff",
    type=float,
    default=0.5,
    show_default=True,
    metavar="C",
    help="Call + if D > C and - if D < -C.",
)
@click.option(
    "--model",
    default="default",
    metavar="default|fast|paper|FILE",
    help="Consensus folding, no folding, RNAstrand as published, or a model that you trained.",
)
@click.option(
    "--windows",
    is_flag=True,
    help="Score sliding windows, as RNAz does. Implied by the next three options.",
)
@click.option("--size", default=120, show_default=True, help="Columns in a window.")
@click.option("--step", default=40, show_default=True, help="Columns from one window to the next.")
@click.option(
    "--loci",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Merge structured windows into loci, and write them as .bed or .gff3.",
)
@add_parallel_options
@report_option
def command(
    files: tuple[Path, ...],
    cutoff: float,
    model: str,
    windows: bool,
    size: int,
    step: int,
    loci: Path | None,
    jobs: int | None,
    report: Path | None,
) -> None:
    """Call the strand of structured RNAs in alignments (RNAstrand).

    FILE is Clustal, Stockholm, aligned FASTA or MAF, gzipped or not. `strand` is relative to the
    alignment as given; MAF input and --windows add coordinates and `genomic_strand`.
    """
    from tqdm import tqdm

    from rnaqc_core import strand
    from rnaqc_core.files import copy_pipe  # the parameter `files` shadows the package

    get_source = click.get_current_context().get_parameter_source
    windows |= any(get_source(name) != ParameterSource.DEFAULT for name in ("size", "step", "loci"))
    if loci is not None:
        strand.loci_format(loci)
    # A pipe is streamed, unless a report has to read it again.
    inputs = [copy_pipe(file) if report else file for file in files]
    pipes = [file for file in inputs if Path(file).is_fifo()]
    # Reject a missing file or an unknown format before scoring starts.
    formats = [strand.format_of(file) for file in inputs if file not in pipes]
    has_coordinates = True if windows or "maf" in formats else None
    is_size_unknown = bool(pipes) or any(file.suffix.lower() == ".gz" for file in files)
    byte_count = (
        None if is_size_unknown else sum(Path(path).expanduser().stat().st_size for path in inputs)
    )

    window_options = {"size": size, "step": step}
    parts, row_count = [], 0
    with tqdm(total=byte_count, unit="B", unit_scale=True, disable=None, leave=False) as progress:
        alignments = strand.read(*inputs, on_read=progress.update)
        for part in strand.screen(
            alignments, model=model, windows=windows, jobs=jobs, **window_options
        ):
            calls = part.call(cutoff, places=has_coordinates)
            with progress.external_write_mode():
                print_table(calls, header=not row_count, digits=4)
            has_coordinates, row_count = "chrom" in calls, row_count + len(calls)
            progress.set_postfix_str(f"{row_count:,} rows")
            if report or loci:
                parts.append(part if report else part.select_hits())
            if len(parts) > _MAX_PARTS:
                parts = [strand.Scores.join(parts)]
    if loci is not None:
        locus_table = strand.Scores.join(parts).loci(cutoff)
        strand.write_loci(locus_table, loci)
        click.echo(f"Loci: {len(locus_table):,} in {loci}", err=True)
    if report is None:
        return

    parameters = {
        "files": [Path(file).absolute() for file in inputs],
        "model": model if model in strand.MODELS else str(Path(model).absolute()),
        "cutoff": cutoff,
        "windows": windows,
    }
    with tempfile.TemporaryDirectory() as temporary_directory:
        scores_path = Path(temporary_directory, "scores.npz")
        strand.Scores.join(parts).save(scores_path)
        write_report("strand", {**parameters, **window_options, "scored": scores_path}, report)
