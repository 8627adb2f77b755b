"""``rnaqc mirna``: Agilent microRNA arrays."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rnaqc_cli.common import MethodCommand, print_table, report_option, write_report

if TYPE_CHECKING:
    import pandas as pd

    from rnaqc_core.mirna import Arrays

_DIGITS = 10
_PERCENT = click.FloatRange(0, 100)


@click.command(cls=MethodCommand)
@click.argument("targets", metavar="TARGETS...", nargs=-1, required=True)
@click.option(
    "--method",
    type=click.Choice(["rma", "rma-bg", "quantile", "p75"]),
    help="The signal [default: rma, or quantile for GeneView files].",
)
@click.option(
    "--table",
    type=click.Choice(["signal", "arrays", "differential", "methods"]),
    default="signal",
    show_default=True,
    help="What to print: log2 signal, verdicts, tests, or the methods compared.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also write the signal, the verdicts and each contrast's table into DIR.",
)
@click.option(
    "--folder",
    metavar="DIR|GSE",
    help="The location of the array files [default: the table's directory].",
)
@click.option("--group", metavar="COLUMN", help="The column or GEO characteristic with the groups.")
@click.option("--exclude", multiple=True, metavar="SAMPLE", help="Exclude a sample; repeatable.")
@click.option("--no-offset", is_flag=True, help="For rma-bg: add nothing after the correction.")
@click.option(
    "--design",
    "formula",
    metavar="FORMULA",
    help="The model [default: ~ group, paired by Subject].",
)
@click.option(
    "--contrast",
    "contrasts",
    multiple=True,
    metavar="B-A",
    help="A comparison; repeatable [default: every pair of groups].",
)
@click.option(
    "--detection-limit",
    type=_PERCENT,
    default=75,
    show_default=True,
    help="Test miRNAs detected on this % of some group.",
)
@click.option("--negative-limit", type=_PERCENT, help="And above the negative controls on this %.")
@click.option(
    "--fdr",
    type=click.FloatRange(0, 1),
    default=0.05,
    show_default=True,
    help="The largest adjusted p to call.",
)
@click.option(
    "--fold",
    type=click.FloatRange(min=1),
    default=1,
    show_default=True,
    help="The smallest background-subtracted fold change to call.",
)
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Threads [default: all cores]."
)
@report_option
def command(
    table: str,
    out: Path | None,
    report: Path | None,
    no_offset: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Process Agilent microRNA arrays, assess them and test for differential expression.

    TARGETS is a table with a file and a group column, a directory, an archive, a GEO series, or
    the Feature Extraction or GeneView files themselves.
    """
    from rnaqc_core import mirna

    options["offset"] = None if no_offset else 2.0
    if (options["formula"] or options["contrasts"]) and not (
        out or report or table == "differential"
    ):
        raise click.UsageError("a design or contrast needs --table differential, --out or --report")
    if out and report and out.resolve() == report.resolve():
        raise click.UsageError(
            "a report holds the tables too; give --out another directory, or omit it"
        )
    arrays = mirna.read(
        options["targets"], folder=options["folder"], group=options["group"], jobs=jobs
    )
    arrays = arrays.drop(options["exclude"])
    # NumPy releases the GIL, so the two steps run in parallel.
    with ThreadPoolExecutor(1 if jobs == 1 else 2) as pool:
        verdicts = pool.submit(mirna.assess, arrays)
        signal = pool.submit(
            mirna.process, arrays, options["method"], offset=options["offset"]
        ).result()
    results = {"signal": signal, "arrays": verdicts.result()}
    if table != "arrays":
        _warn_flagged_arrays(results["arrays"])
    if table == "differential" or (out and _is_testable(arrays, options)):
        results |= _run_tests(arrays, signal, options)
    if table == "methods":
        results["methods"] = mirna.compare_methods(
            arrays, detection_limit=options["detection_limit"], offset=options["offset"]
        ).summary
    if out:
        _write_tables(results, out)
    print_table(results[table], digits=_DIGITS if table == "signal" else 6)
    write_report("mirna", options | {"offset": not no_offset}, report)


def _warn_flagged_arrays(verdicts: pd.DataFrame) -> None:
    """Issue one warning for each array that does not pass."""
    from rnaqc_core import errors, mirna

    for sample, row in verdicts[verdicts["verdict"] != mirna.Verdict.PASS.value].iterrows():
        errors.warn(f"{sample} ({row['verdict']}): {row['note']}")


def _is_testable(arrays: Arrays, options: dict[str, Any]) -> bool:
    """Return True for an explicit design, and for the default one if it can be tested."""
    from rnaqc_core import errors, mirna

    if options["formula"] or options["contrasts"] or not (reason := mirna.why_untestable(arrays)):
        return True
    errors.warn(f"nothing is tested: {reason}")
    return False


def _run_tests(
    arrays: Arrays, signal: pd.DataFrame, options: dict[str, Any]
) -> dict[str, pd.DataFrame]:
    """Test `signal`, and return the tables ``differential`` and ``overall``."""
    from rnaqc_core import errors, mirna

    settings = {
        name: options[name]
        for name in ("formula", "contrasts", "detection_limit", "negative_limit")
    }
    result = mirna.differential_expression(arrays, options["method"], signal=signal, **settings)
    errors.warn(
        f"tested {len(result.tests.overall)} miRNAs with {result.method} "
        f"in the design {result.design.formula}"
    )
    return {
        "differential": result.call(fdr=options["fdr"], fold=options["fold"]),
        "overall": result.tests.overall,
    }


def _write_tables(results: dict[str, pd.DataFrame], output_directory: Path) -> None:
    """Write each table as TSV, with one file per contrast, and report stale files of tests."""
    from rnaqc_core import errors, files, tables

    tables_by_name = {name: table for name, table in results.items() if name != "differential"}
    if "differential" in results:
        for contrast, table in results["differential"].groupby("contrast", sort=False):
            name = "differential_" + re.sub(r"[^\w.+-]+", "_", str(contrast)).strip("_")[:100]
            while name.casefold() in map(str.casefold, tables_by_name):
                name += "_"
            tables_by_name[name] = table
    with files.stage_results(
        output_directory, "mirna-tables", keep_earlier=True
    ) as staging_directory:
        for name, table in tables_by_name.items():
            tables.write_table(table, staging_directory / f"{name}.tsv", digits=_DIGITS)
    test_paths = sorted(
        [*output_directory.glob("differential_*.tsv"), *output_directory.glob("overall.tsv")]
    )
    if stale_names := [path.name for path in test_paths if path.stem not in tables_by_name]:
        errors.warn(
            f"{output_directory}: kept from an earlier run: {errors.format_items(stale_names)}"
        )
