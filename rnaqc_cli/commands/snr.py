"""``rnaqc snr``: the quality of expression studies and of their samples."""

from pathlib import Path

import click

from rnaqc_cli.common import (
    SCALES,
    MethodCommand,
    add_parallel_options,
    print_table,
    report_option,
    write_report,
)
from rnaqc_core.errors import InputError, RnaqcError, warn


@click.command(cls=MethodCommand)
@click.argument("sources", metavar="FILE...", nargs=-1, required=True)
@click.option("--samples", is_flag=True, help="Print one row per sample, not per study.")
@click.option("--annotation", metavar="FILE|GPLn", help="Genes of the probes or transcripts.")
@click.option("--reference", metavar="FILE", help="A reference in place of the human one.")
@click.option("--groups", metavar="FILE|LABEL", help="Table of sample and group, or a GEO label.")
@click.option("--scale", type=click.Choice(SCALES), help="What the values are.")
@click.option("--species", metavar="NAME", help="In place of what the gene identifiers say.")
@click.option("--min-snr", type=float, help="Flag samples below this SNR [default: -5].")
@click.option("--max-noise", type=float, help="Flag samples above this noise [default: 3].")
@report_option
@add_parallel_options
def command(
    sources: tuple[str, ...],
    samples: bool,
    min_snr: float | None,
    max_noise: float | None,
    report: Path | None,
    jobs: int | None,
    **options: str | None,
) -> None:
    """Signal-to-noise of expression studies and their samples (SNAGEE).

    Each FILE is a table of genes by samples (CSV, TSV, Excel, GCT, featureCounts, Salmon), a GEO
    series matrix or SOFT file, or a GSE or GDS accession. Of several, one that cannot be read
    keeps its row with the reason, and the exit status is 1.
    """
    import pandas as pd

    from rnaqc_core import snr

    if report and len(sources) > 1:
        raise InputError(f"--report describes one study; give one FILE, got {len(sources)}")
    threshold_options = {"min_snr": min_snr, "max_noise": max_noise}
    thresholds = {name: value for name, value in threshold_options.items() if value is not None}
    rows, error_messages = [], []
    qualities = snr.assess_studies(sources, jobs=jobs, **options)
    for name, quality in zip(snr.derive_study_names(sources), qualities, strict=True):
        if isinstance(quality, RnaqcError):
            error_messages.append(str(quality))
            if not samples:
                rows.append(pd.DataFrame([snr.Verdict(str(name), 0, note=str(quality))]))
            continue
        warn(f"{quality.study.study}. {quality.reading}")
        if samples:
            rows.append(quality.flag(**thresholds).reset_index().assign(study=quality.study.study))
        else:
            rows.append(pd.DataFrame([quality.study]))
    if len(error_messages) < len(sources):
        print_table(pd.concat(rows))
    if error_messages:
        raise InputError("; ".join(error_messages))
    write_report("snr", {"study": sources[0], **options, **thresholds}, report)
