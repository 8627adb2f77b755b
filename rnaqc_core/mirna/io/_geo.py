"""The targets table of a GEO series' raw files, from the series' sample annotations."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from rnaqc_core import geo, tables
from rnaqc_core.errors import DataUnavailableError, InputError, format_items
from rnaqc_core.mirna.io._scanner_file import OtherArrayError, parse_scanner_file
from rnaqc_core.mirna.io._targets import NO_GROUP, get_sample_name, require_column

_NON_GROUP_PATTERN = (
    r"(?i)^(?:title|source|platform|organism)$"
    r"|\b(?:sex|gender|age|batch|slide|donor|subject|patient|individual)\b"
)
_REPLICATE_SUFFIX_PATTERN = (
    r"(?i)[\W_]*(?:(?:biological|technical)?[\W_]*rep(?:licate)?)?[\W_]*\d+\W*$"
)


def build_series_targets(
    series: str, paths: Sequence[Path], group: str | None
) -> tuple[pd.DataFrame, str | None, list[str]]:
    """Return the targets of the microRNA arrays in `paths`, the group annotation, and notes."""
    notes = []
    # A series' archive often includes mRNA arrays, which the user cannot remove.
    if other_names := [path.name for path in paths if _is_other_array(path)]:
        notes.append(f"{series}: skipped {format_items(other_names)}: not microRNA arrays")
    names = pd.Series([path.name for path in paths if path.name not in other_names], dtype="str")
    accessions = names.str.upper().str.extract(r"^(GSM\d+)", expand=False)
    samples = _fetch_annotations(series, is_required=bool(group))
    if "-" in series:  # one platform of several
        is_on_platform = accessions.isin(samples.index)
        names, accessions = names[is_on_platform], accessions[is_on_platform]
    if names.empty:
        raise InputError(f"{series}: its raw files are mRNA or other arrays, not microRNA arrays")

    samples = samples.reindex(accessions).set_axis(names.index).dropna(axis="columns", how="all")
    labels = samples[require_column(samples, group, series)] if group else _infer_groups(samples)
    if labels is None:
        notes.append(f"{series}: the samples have no groups; give a targets table to test them")
    elif not group:
        notes.append(
            f"{series}: the groups are taken from {labels.name!r}; "
            f"the group option names another of {format_items(samples, max_items=12)}"
        )
    has_unique_accessions = accessions.is_unique and accessions.notna().all()
    targets = samples.assign(
        file=names,
        group=NO_GROUP if labels is None else labels.fillna("NA"),
        sample=accessions if has_unique_accessions else names.map(get_sample_name),
    )
    return targets, None if labels is None else str(labels.name), notes


def _fetch_annotations(series: str, *, is_required: bool) -> pd.DataFrame:
    """Download the annotations of the samples; empty if unavailable and not `is_required`."""
    try:
        parts = [series] if "-" in series else geo.series_parts(series)
    except DataUnavailableError:
        if is_required:
            raise
        return pd.DataFrame()
    samples = pd.concat([geo.read_samples(geo.fetch_series(part)) for part in parts])
    return samples.replace("", None)


def _is_other_array(path: Path) -> bool:
    """Test whether `path` is the scanner output of an array that is not a microRNA array."""
    try:
        parse_scanner_file(path)
    except OtherArrayError:
        return True
    return False


def _infer_groups(samples: pd.DataFrame) -> pd.Series | None:
    """Return the first annotation that partitions all samples into replicated groups, or None."""
    candidates = [
        column for name, column in samples.items() if not re.search(_NON_GROUP_PATTERN, str(name))
    ]
    if "source" in samples:
        candidates.append(samples["source"])
    if "title" in samples:
        candidates.append(samples["title"].str.replace(_REPLICATE_SUFFIX_PATTERN, "", regex=True))
    for labels in candidates:
        sizes = tables.normalize_labels(labels).value_counts()
        if len(sizes) > 1 and sizes.min() > 1 and sizes.sum() == len(samples):
            return labels
    return None
