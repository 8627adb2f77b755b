"""``rnaqc validation``: choose the hits that qPCR will confirm."""

from pathlib import Path
from typing import Any

import click

from rnaqc_cli.common import SCALES, MethodCommand, print_table, report_option, write_report


@click.command(cls=MethodCommand, context_settings={"show_default": True})
@click.argument("expression")
@click.argument("qpcr", nargs=-1, required=True)
@click.argument("design")
@click.option(
    "--success",
    type=click.Choice(["confirmed", "amplitude", "direction"]),
    default="confirmed",
    help="Same sign and qPCR p < 0.05, or one of the paper's two labels.",
)
@click.option(
    "--reference-genes", multiple=True, metavar="A,B", help="Normalise Cq to these targets."
)
@click.option(
    "--qpcr-scale",
    type=click.Choice(["cq", "log2", "linear"]),
    help="What the qPCR values are, if not Cq or ΔCq.",
)
@click.option(
    "--scale",
    type=click.Choice(SCALES),
    help="What the expression values are, if they are recognised wrongly.",
)
@click.option("--comparisons", metavar="FILE", help="Table of reference, treated and maybe kind.")
@click.option("--control", metavar="NAME", help="The condition that others are compared with.")
@click.option("--annotation", metavar="FILE", help="Table of identifiers and gene names.")
@click.option("--calls", metavar="FILE", help="Detection calls (P, M, A), genes by samples.")
@click.option("--layout", metavar="FILE", help="Table of well, sample and target.")
@click.option("--markers", multiple=True, metavar="A,B", help="Keep genes that follow these.")
@click.option("--min-correlation", default=0.8, help="The correlation with a marker to exceed.")
@click.option(
    "--model",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="The margin regression, or the paper's Bayesian network.",
)
@click.option(
    "--threshold", default=3.0, help="The Bayes factor that a network's edge must exceed."
)
@click.option("--bins", default=2, help="Bins for each of the network's variables.")
@click.option("--min-fold", default=1.4, help="The fold threshold of the amplitude label.")
@click.option("--picks", default=12, help="How many genes will be tested next.")
@report_option
def command(report: Path | None, **options: Any) -> None:
    """Rank untested genes by the chance that qPCR confirms them.

    EXPRESSION is a genes by samples table of log values, linear signal or counts. QPCR is one or
    more instrument exports, or tables of Cq or ΔCq. DESIGN gives the sample, condition and
    optionally time and subject of the samples of both.

    Standard error says how the model compares with ranking by fold change, by p-value and at
    random, on the genes already tested.
    """
    from rnaqc_core import validation

    options |= {name: ",".join(options[name]) for name in ("reference_genes", "markers")}
    rank_options = {name: value for name, value in options.items() if name != "expression"}
    ranking = validation.rank(options["expression"], **rank_options)
    click.echo(
        "\n".join([*(f"Note: {note}" for note in ranking.notes), ranking.summary()]), err=True
    )
    print_table(ranking.table)
    write_report("validation", options, report)
