"""``rnaqc study``: the verdicts of all methods on the samples of one sheet."""

from pathlib import Path
from typing import Any

import click

from rnaqc_cli.commands.integrity import SAMPLE_TYPES
from rnaqc_cli.common import SCALES, MethodCommand, print_table, report_option, write_report
from rnaqc_core.errors import warn


@click.command(cls=MethodCommand)
@click.argument("sheet")
@click.option("--chips", multiple=True, metavar="FILE|DIR", help="Instrument files; repeatable.")
@click.option("--expression", metavar="FILE", help="The table of genes by samples.")
@click.option("--arrays", metavar="TARGETS", help="Agilent microRNA arrays.")
@click.option("--annotation", metavar="FILE|GPLn", help="Genes of the probes or transcripts.")
@click.option("--reference", metavar="FILE", help="An SNR reference in place of the human one.")
@click.option(
    "--sample-type",
    type=click.Choice(SAMPLE_TYPES, case_sensitive=False),
    help="As for rnaqc integrity.",
)
@click.option("--scale", type=click.Choice(SCALES), help="As for rnaqc snr.")
@click.option("--species", metavar="NAME", help="As for rnaqc snr.")
@click.option("--min-rin", type=float, help="The least score that passes [default: 7].")
@click.option("--min-snr", type=float, help="Flag samples below this SNR [default: -5].")
@click.option("--max-noise", type=float, help="Flag samples above this noise [default: 3].")
@report_option
def command(sheet: str, report: Path | None, **options: Any) -> None:
    """Join the integrity and expression quality of a sheet's samples.

    SHEET has a column sample, and may have group, batch and rin. The files are named by the
    options, or by its columns integrity_file, expression_file and mirna_file. What drives the
    expression, and names that do not match, go to standard error.
    """
    from rnaqc_core import study

    arguments = {name: value for name, value in options.items() if value is not None}
    thresholds = {
        name: arguments.pop(name)
        for name in ("min_rin", "min_snr", "max_noise")
        if name in arguments
    }
    overview = study.assess(sheet, **arguments)
    print_table(overview.table(**thresholds))
    for sentence in filter(None, [*overview.findings(), overview.describe_problems()]):
        warn(sentence)
    write_report("study", {"sheet": sheet, **options}, report)
