"""``rnaqc integrity``: score instrument files."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rnaqc_cli.common import (
    MethodCommand,
    add_parallel_options,
    print_table,
    report_option,
    write_report,
)

if TYPE_CHECKING:
    from rnaqc_core.integrity import SampleType

# A copy of integrity.SAMPLE_TYPES, so that --help does not import NumPy. A test compares them.
SAMPLE_TYPES = ("eukaryote", "plant", "prokaryote", "insect", "mollusc", "single-band")


@click.command(cls=MethodCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--sample-type",
    type=click.Choice(SAMPLE_TYPES, case_sensitive=False),
    help="Insect and mollusc RNA has one rRNA band when intact [default: from the assay].",
)
@click.option("--min-rin", default=7.0, show_default=True, help="The least score that passes.")
@click.option("--min-dv200", default=30.0, show_default=True, help="The least DV200 that passes.")
@click.option(
    "--model",
    default="default",
    show_default=True,
    metavar="NAME|FILE",
    help="'paper' for the paper's network, or a model that you trained.",
)
@report_option
@add_parallel_options
def command(
    files: tuple[str, ...],
    sample_type: SampleType | None,
    min_rin: float,
    min_dv200: float,
    model: str,
    report: Path | None,
    jobs: int | None,
) -> None:
    """Estimate the RNA integrity number (RIN) of each lane.

    FILE is a Bioanalyzer .xad file, XML or CSV export or PDF report, a TapeStation or Fragment
    Analyzer export, or a directory of them. The estimate is not Agilent's RIN; the vendor's own
    score is printed beside it.
    """
    from rnaqc_core import integrity

    estimator = integrity.load_model(model)
    result = integrity.score(
        files,
        sample_type=sample_type,
        model=estimator,
        min_rin=min_rin,
        min_dv200=min_dv200,
        jobs=jobs,
    )
    print_table(result.table, digits=7)
    parameters = {"files": list(files), "sample_type": sample_type, "model": model}
    thresholds = {"min_rin": min_rin, "min_dv200": min_dv200}
    write_report("integrity", parameters | thresholds, report)
