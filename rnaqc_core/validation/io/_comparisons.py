"""List or read the pairs of groups that are compared."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, LimitError, format_items
from rnaqc_core.validation.io._design import match_label

_KINDS = ("cross", "consecutive", "baseline")
_MAX_COMPARISONS = 500
_REFERENCE_COLUMNS = (
    "control",
    "baseline",
    "denominator",
    "from",
    "first",
    "a",
    "group 1",
    "condition 1",
)
_TREATED_COLUMNS = (
    "treatment",
    "test",
    "case",
    "numerator",
    "to",
    "second",
    "b",
    "group 2",
    "condition 2",
)


def list_comparisons(design: pd.DataFrame) -> pd.DataFrame:
    """List the paper's three kinds of comparison for a design.

    ``cross`` compares every two conditions at one time, ``consecutive`` adjacent times within a
    condition, and ``baseline`` each treated group with the control's first time point. A baseline
    comparison that is also of another kind is not listed twice. Without times there are only
    ``cross`` comparisons.

    Parameters
    ----------
    design
        The result of :func:`read_design`.

    Returns
    -------
    pandas.DataFrame
        Each comparison's ``kind``, its ``reference`` and ``treated`` groups, and its ``name``
        (``"treated vs reference"``).
    """
    groups = design.drop_duplicates("group")
    _check_comparison_count(len(groups) - 1)
    pairs = {
        pair: kind
        for kind, factor, list_pairs in (
            ("cross", "time", lambda names: combinations(names, 2)),
            ("consecutive", "condition", pairwise),
        )
        for _, names in groups.groupby(factor, sort=False)["group"]
        for pair in list_pairs(names)
    }
    is_treated = groups["condition"] != groups["condition"].iloc[0]
    treated_groups = groups["group"][is_treated] if is_treated.any() else groups["group"].iloc[1:]
    for group in treated_groups:
        pairs.setdefault((groups["group"].iloc[0], group), "baseline")
    return _build_comparison_table([(kind, *pair) for pair, kind in pairs.items()])


def read_comparisons(source: tables.TableLike, groups: Sequence[str]) -> pd.DataFrame:
    """Read a table of comparisons.

    Parameters
    ----------
    source
        A file or DataFrame with the columns ``reference``, ``treated`` and optionally ``kind``. A
        group is written as its condition, followed by its time if the design has times. The kind
        is ``cross`` unless it says ``consecutive`` or ``baseline``.
    groups
        The groups of the design.

    Returns
    -------
    pandas.DataFrame
        The comparisons, as :func:`list_comparisons` returns them.
    """
    name = tables.name_of(source, "the comparisons")
    table = tables.read_table(
        source,
        required={"reference": _REFERENCE_COLUMNS, "treated": _TREATED_COLUMNS},
        optional={"kind": ["type"]},
    )
    if table.empty:
        raise InputError(f"{name}: lists no comparisons")
    rows = []
    for line, row in table.reindex(columns=["kind", "reference", "treated"]).fillna("").iterrows():
        location = f"{name}, {table.index.name} {line}"
        pair = [
            match_label(row[role], groups, location, "group") for role in ("reference", "treated")
        ]
        kind = row["kind"].lower().removesuffix("-condition") or "cross"
        if kind not in _KINDS:
            raise InputError(f"{location}: the kind {kind!r} is not one of {format_items(_KINDS)}")
        if pair[0] == pair[1]:
            raise InputError(f"{location}: compares {pair[0]} with itself")
        rows.append((kind, pair[0], pair[1]))
    return _build_comparison_table(list(dict.fromkeys(rows)))


def _build_comparison_table(rows: list[tuple[str, str, str]]) -> pd.DataFrame:
    _check_comparison_count(len(rows))
    table = pd.DataFrame(rows, columns=["kind", "reference", "treated"], dtype="str")
    return table.assign(name=table["treated"] + " vs " + table["reference"])


def _check_comparison_count(comparison_count: int) -> None:
    if comparison_count > _MAX_COMPARISONS:
        raise LimitError(
            f"the design has {comparison_count:,} comparisons or more, which exceeds the limit of "
            f"{_MAX_COMPARISONS}; select some with --comparisons"
        )
