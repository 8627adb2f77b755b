"""Read the design, which assigns each sample to a group."""

import re
from collections.abc import Callable, Collection, Sequence

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.validation._names import standardise_spelling

_CONDITION_COLUMNS = ("condition", "group", "treatment", "conditions", "genotype")
_TIME_UNITS = ("min", "minutes", "h", "hr", "hrs", "hours", "d", "days", "weeks", "months")
_TIME_COLUMNS = ("time", "time point", "times", *(f"time {unit}" for unit in _TIME_UNITS))
# Columns that may be a factor of the design, or only describe the samples.
_FACTOR_COLUMN_PATTERN = "time.*|age.*|stage|dose|(hour|day|week)s?"
_HOURS_PER_UNIT = {
    "s": 1 / 3600,
    "min": 1 / 60,
    "h": 1.0,
    "d": 24.0,
    "w": 168.0,
    "mo": 730.0,
    "y": 8766.0,
}
_TIME_LABEL_PATTERN = re.compile(r"(\D*?)((?:^-)?\d+(?:[.,]\d+)?)\s*(\D*)")


def read_design(source: tables.TableLike, *, control: str | None = None) -> pd.DataFrame:
    """Read the table that gives the condition, and optionally the time, of each sample.

    Parameters
    ----------
    source
        A file or DataFrame with the columns ``sample``, ``condition`` and optionally ``time`` and
        ``subject`` (or ``donor``, ``patient``, ``animal``), for the samples of both assays. Times
        are ordered by their number and unit (``P7``, ``30 min``, ``2 h``), or else as listed. A
        sample whose condition is ``NA``, ``n/a`` or ``-`` is left out.
    control
        The condition that others are compared with. By default one with a name such as
        ``control`` or ``WT``, or else the first listed.

    Returns
    -------
    pandas.DataFrame
        By sample: ``condition``, ``time`` (empty without one), ``group`` and, if the design has
        several, ``subject``. The control's groups come first, and each condition's in time order.

    Examples
    --------
    >>> table = pd.DataFrame({"sample": ["a", "b"], "condition": ["drug", "control"]})
    >>> read_design(table)["group"].to_dict()
    {'b': 'control', 'a': 'drug'}
    """
    return parse_design(read_design_table(source), tables.name_of(source, "the design"), control)


def read_design_table(source: tables.TableLike) -> pd.DataFrame:
    """Read the cells of a design, with its columns as written."""
    return tables.read_sample_table(
        source, {"condition": _CONDITION_COLUMNS, "time": _TIME_COLUMNS}
    )


def parse_design(
    cells: pd.DataFrame,
    name: str,
    control: str | None,
    assay_samples: Sequence[Collection[str]] = ((),),
) -> pd.DataFrame:
    """Convert `cells` to the table that :func:`read_design` returns.

    `assay_samples` holds the sample names in each assay's data. The column that matches them
    names the samples, and it need not be the same column for both.
    """
    if cells.empty:
        raise InputError(f"{name}: lists no samples")
    table = _select_columns(cells, name, assay_samples)
    for column in ("sample", "condition", "time"):
        if (is_missing := table[column].isna()).any():
            raise InputError(
                f"{name}, {cells.index.name} {is_missing.idxmax()}: the {column} is missing"
            )
    labels = {column: tables.to_labels(table[column], name) for column in table.columns[1:]}
    table = table.assign(sample=standardise_spelling(table["sample"]), **labels).fillna(
        {"time": ""}
    )
    if (is_unlabelled := table["condition"].isna()).any():
        names = format_items(table["sample"][is_unlabelled])
        warn(f"{name}: samples without a condition are left out: {names}")
        table = table[~is_unlabelled]
    if table.empty:
        raise InputError(f"{name}: no sample has a condition")
    if "subject" in table and table["subject"].nunique() < 2:
        # One cell line or donor, whose samples are replicates.
        table = table.drop(columns="subject")
    time_keys = _compute_time_keys(list(table["time"].unique()))
    table["time"] = (
        table["time"].groupby(table["time"].map(time_keys).to_numpy()).transform("first")
    )
    table = table.drop_duplicates()
    if (is_repeated := table["sample"].duplicated()).any():
        raise InputError(
            f"{name}, {cells.index.name} {is_repeated.idxmax()}: listed in more than one group: "
            f"{format_items(table.loc[is_repeated, 'sample'])}"
        )
    table = table.reset_index(drop=True)
    conditions = _order_conditions(list(table["condition"].unique()), control, name)
    sort_keys = pd.DataFrame(
        {
            "condition": table["condition"].map(conditions.index),
            "time": table["time"].map(time_keys),
            "subject": table.get("subject", ""),  # replicate k is the same subject in every group
            "sample": table["sample"].str.len(),  # replicate 10 follows replicate 9
            "spelling": table["sample"].str.lower(),
        }
    )
    table = table.loc[sort_keys.sort_values(list(sort_keys.columns)).index].set_index("sample")
    return table.assign(group=(table["condition"] + " " + table["time"]).str.strip())


def _select_columns(
    cells: pd.DataFrame, name: str, assay_samples: Sequence[Collection[str]]
) -> pd.DataFrame:
    """Return `sample`, `condition`, `time` and any `subject`, with a row for each sample name."""
    condition_column = tables.find_group_column(cells, _CONDITION_COLUMNS, name)
    if condition_column is None:
        raise InputError(
            f"{name}: no column named condition (or {format_items(_CONDITION_COLUMNS[1:])}); the "
            f"header has {format_items(cells.columns)}"
        )
    matches = (tables.find_sample_column(cells, names, name) for names in assay_samples)
    indices = list(dict.fromkeys(index for index in matches if index is not None))
    if not indices:
        raise InputError(
            f"{name}: no column named sample, and none of {format_items(cells.columns)} holds the "
            "data's sample names"
        )
    other_columns = tables.rename_columns(
        cells.drop(columns=condition_column), name, optional={"time": _TIME_COLUMNS}
    )
    times = other_columns.get("time", pd.Series("", cells.index))
    times = times.mask(times.str.lower().isin(tables.MISSING))
    factors = pd.DataFrame(
        {
            "condition": cells[condition_column],
            "time": "" if times.isna().all() or _is_constant(times) else times,
        }
    )
    _check_other_factors(other_columns.drop(columns="time", errors="ignore"), factors, name)
    if (subject_column := tables.find_subject_column(other_columns)) is not None:
        factors["subject"] = other_columns.loc[:, other_columns.columns == subject_column].iloc[
            :, 0
        ]
    table = pd.concat(factors.assign(sample=cells.iloc[:, index]) for index in indices)
    if len(indices) > 1:  # a sample may be in one assay only
        table = table[tables.normalize_labels(table["sample"]).notna()]
    return table[["sample", *factors]]


def _check_other_factors(other_columns: pd.DataFrame, factors: pd.DataFrame, name: str) -> None:
    """Warn about an unused column that looks like a factor and varies within a group."""
    group_count = len(factors.drop_duplicates())
    for label, cells in other_columns.items():
        is_factor = re.fullmatch(_FACTOR_COLUMN_PATTERN, tables.column_key(label))
        if is_factor and len(factors.assign(other=cells).drop_duplicates()) > group_count:
            warn(
                f"{name}: samples that differ in the column {label} are taken as replicates; "
                "to compare them, call it time or make it part of the condition"
            )


def _is_constant(cells: pd.Series) -> bool:
    return bool((cells == cells.iloc[0]).all())


def _compute_time_keys(times: list[str]) -> dict[str, float]:
    """Map each time label to a sort key: its numeric value if all parse, else its position."""
    list_positions = {time: float(index) for index, time in enumerate(times)}
    matches = [match for time in times if (match := _TIME_LABEL_PATTERN.fullmatch(time.lower()))]
    if len(matches) < len(times):
        return list_positions
    numbers = [float(match[2].replace(",", ".")) for match in matches]
    units = [(match[1] + match[3]).strip(" _-") for match in matches]
    unit_hours = [
        next((hours for key, hours in _HOURS_PER_UNIT.items() if unit.startswith(key)), None)
        for unit in units
    ]
    if len(set(units)) == 1:
        return dict(zip(times, numbers, strict=True))
    if all(size or not number for size, number in zip(unit_hours, numbers, strict=True)):
        return {
            time: n * (size or 0) for time, n, size in zip(times, numbers, unit_hours, strict=True)
        }
    return list_positions


def _order_conditions(conditions: list[str], control: str | None, name: str) -> list[str]:
    """Sort `conditions` with `control` first; without it, any with a control's name."""
    if not control:
        return tables.controls_first(conditions)
    control_label = match_label(control, conditions, name, "condition")
    return sorted(conditions, key=lambda condition: condition != control_label)


def match_label(query: str, labels: Sequence[str], location: str, noun: str) -> str:
    """Find the one label equal to `query`: exactly, else ignoring case, else also punctuation."""
    key_functions: tuple[Callable[[str], str], ...] = (str, str.lower, tables.column_key)
    for key in key_functions:
        if len(matches := [label for label in labels if key(label) == key(query)]) == 1:
            return matches[0]
    raise InputError(f"{location}: no {noun} {query!r} among {format_items(labels, max_items=20)}")
