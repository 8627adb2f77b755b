"""The shipped measurements of the MAQC samples, in which about a thousand genes have qPCR."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from rnaqc_core import stored
from rnaqc_core.errors import check_choice
from rnaqc_core.validation._changes import Changes
from rnaqc_core.validation._measure import Measurements
from rnaqc_core.validation.io._comparisons import read_comparisons

Platform = Literal["illumina", "agilent", "rnaseq"]
#: The platforms that :func:`load_maqc` has measurements of.
PLATFORMS: tuple[Platform, ...] = get_args(Platform)
#: Each platform's name in figures and tables.
PLATFORM_NAMES = {"illumina": "Illumina", "agilent": "Agilent", "rnaseq": "RNA-seq"}

#: The shipped table.
MAQC_PATH = Path(__file__).parent / "data" / "maqc.tsv.gz"
#: A is a mix of cell lines and B is brain. C has 25% and D 75% of brain, so they form a series.
MAQC_GROUPS = ["A", "C", "D", "B"]
#: The paper's three kinds of comparison, with the series in place of time.
MAQC_COMPARISONS = pd.DataFrame(
    [
        (kind, *pair)
        for kind, pairs in {
            "cross": ("AB", "AD", "CB"),
            "consecutive": ("AC", "CD", "DB"),
            "baseline": ("AD", "AB"),
        }.items()
        for pair in pairs
    ],
    columns=["kind", "reference", "treated"],
)

_FORMAT_VERSION = 1


def load_maqc(platform: Platform = "illumina") -> Measurements:
    """Load the variables and fold changes of the MAQC genes that have a TaqMan assay.

    They come from three replicates of samples A to D at one site, and from four qPCR replicates.
    All replicates are technical.

    Parameters
    ----------
    platform
        ``"illumina"`` or ``"agilent"`` arrays, or ``"rnaseq"``.

    Returns
    -------
    Measurements
        Every gene is tested; :meth:`Measurements.reveal` masks the qPCR results of all but some.

    Examples
    --------
    >>> load_maqc("agilent").source
    'MAQC, Agilent against TaqMan qPCR'
    """
    check_choice("platform", platform, PLATFORMS)
    table = stored.load_table(MAQC_PATH, version=_FORMAT_VERSION, index_col=["platform", "gene"])
    table = table.xs(platform, level="platform").astype(float)  # type: ignore[assignment]
    groups = {"condition": MAQC_GROUPS, "time": "", "expression": 3, "qpcr": 4}
    return Measurements(
        variables=table.filter(regex="^[^/]*$"),
        expression=_extract_changes(table, "expression"),
        qpcr=_extract_changes(table, "qpcr"),
        comparisons=read_comparisons(MAQC_COMPARISONS, MAQC_GROUPS),
        groups=pd.DataFrame(groups, index=pd.Index(MAQC_GROUPS, name="group")),
        genes=pd.DataFrame({"id": table.index, "assayed": True}, index=table.index),
        source=f"MAQC, {PLATFORM_NAMES[platform]} against TaqMan qPCR",
    )


def save_maqc(platforms: Mapping[Platform, Measurements], path: Path) -> None:
    """Write the table that :func:`load_maqc` reads, with a row per platform and gene."""
    parts = {}
    for platform, measurements in platforms.items():
        columns = [measurements.variables]
        for assay in ("expression", "qpcr"):
            for statistic, table in getattr(measurements, assay).tables().items():
                columns.append(table.add_prefix(f"{assay}/{statistic}/"))
        parts[platform] = pd.concat(columns, axis="columns", join="inner")
    stored.save_table(pd.concat(parts, names=["platform", "gene"]), path, version=_FORMAT_VERSION)


def _extract_changes(table: pd.DataFrame, assay: str) -> Changes:
    """Collect the columns named ``<assay>/<statistic>/<comparison>``."""
    parts = (table.filter(like=f"{assay}/{field.name}/") for field in fields(Changes))
    return Changes(*(part.rename(columns=lambda name: name.split("/")[-1]) for part in parts))
