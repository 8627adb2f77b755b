"""Match the samples of a sheet with the results of each method."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from rnaqc_core import integrity, tables
from rnaqc_core.study.io._paths import resolve_entries

#: The result index of a sample that has no result.
UNMATCHED = -1

# The names that instruments assign to unnamed wells.
_DEFAULT_LANE_NAME = re.compile(r"(?i)((samp(le)?|well|lane)[\W_]*[a-h]?\d+)?")


class JoinProblem(NamedTuple):
    """A sample without a certain result, or a result without a sample.

    Attributes
    ----------
    source
        ``"sheet"``, or the method whose results were matched.
    name
        The name of the sample or of the result.
    description
        A predicate that completes a sentence starting with `name`.
    is_in_sheet
        Whether `name` is a sample of the sheet.
    """

    source: str
    name: str
    description: str
    is_in_sheet: bool = True


@dataclass
class Join:
    """The matches between the rows of a sheet and one method's results.

    Attributes
    ----------
    result_names
        The name of each result.
    candidates
        For each row, the indices of the matching results.
    descriptions
        By row index, why the sample has no result, or why its result needs checking.
    uncertain_rows
        The indices of the rows whose result may belong to another sample.
    """

    result_names: Sequence[str]
    candidates: list[list[int]]
    descriptions: dict[int, str] = field(default_factory=dict)
    uncertain_rows: set[int] = field(default_factory=set)

    def resolve_indices(self) -> list[int]:
        """Return each row's result index, or `UNMATCHED` unless the match is one-to-one."""
        row_counts = Counter(indices[0] for indices in self.candidates if len(indices) == 1)
        return [
            indices[0] if len(indices) == 1 and row_counts[indices[0]] == 1 else UNMATCHED
            for indices in self.candidates
        ]

    def list_problems(self, source: str, sample_names: Sequence[str]) -> list[JoinProblem]:
        """List the samples without a certain result, then the results without a sample."""
        problems = [
            JoinProblem(source, sample_names[row], self._describe_row(row))
            for row, result_index in enumerate(self.resolve_indices())
            if row in self.descriptions or result_index == UNMATCHED
        ]
        matched_indices = {index for indices in self.candidates for index in indices}
        return problems + [
            JoinProblem(source, name, "is not in the sheet", is_in_sheet=False)
            for index, name in enumerate(self.result_names)
            if name and index not in matched_indices
        ]

    def _describe_row(self, row: int) -> str:
        count = len(self.candidates[row])
        defaults = {0: "is missing", 1: "fits the same as another sample"}
        return self.descriptions.get(row, defaults.get(count, f"occurs {count} times"))


def join_by_name(names: pd.Series, result_names: Sequence[str]) -> Join:
    """Match the samples' `names` with `result_names`."""
    return Join(result_names, _match_names(names, result_names, range(len(result_names))))


def join_arrays(
    samples: pd.DataFrame, names: pd.Series, paths: pd.Series, base_directory: Path
) -> Join:
    """Match each sample with the array in its ``mirna_file``, or by name if it has none.

    `paths` holds the file of each array, indexed by the array's name.
    """
    join = join_by_name(names, paths.index.tolist())
    groups = _group_by_file(samples, "mirna_file", [[path] for path in paths], base_directory)
    groups.pop("", None)
    for entry, (rows, array_indices) in groups.items():
        for row in rows:
            join.candidates[row] = array_indices
            if not array_indices:
                join.descriptions[row] = _describe_absent_file(entry, base_directory)
    return join


def join_lanes(
    samples: pd.DataFrame, names: pd.Series, scores: integrity.Scores, base_directory: Path
) -> Join:
    """Match each sample with a lane of its ``integrity_file``, by name or else by well.

    Names take precedence because a sheet's wells may refer to another plate.
    """
    lanes = scores.table
    lane_names, lane_wells = lanes["sample"].tolist(), _normalise_wells(lanes["well"])
    wells = _normalise_wells(samples.get("well", pd.Series(None, samples.index)))
    join = Join(lane_names, [[] for _ in names])
    well_matches = {}
    groups = _group_by_file(samples, "integrity_file", scores.sources, base_directory)
    for entry, (rows, file_lanes) in groups.items():
        matches = _match_names(names.iloc[rows], lane_names, file_lanes)
        for row, name_lanes in zip(rows, matches, strict=True):
            if wells[row]:  # a well takes precedence over an instrument's default name
                name_lanes = [lane for lane in name_lanes if not _is_default_name(lane_names[lane])]
            well_lanes = [
                lane for lane in name_lanes or file_lanes if lane_wells[lane] == wells[row]
            ]
            if name_lanes:
                is_tie_broken_by_well = len(name_lanes) > 1 and wells[row]
                join.candidates[row] = well_lanes if is_tie_broken_by_well else name_lanes
            elif not file_lanes:
                join.descriptions[row] = _describe_absent_file(entry, base_directory)
            elif not any(lane_names[lane] or lane_wells[lane] for lane in file_lanes):
                cause = lanes["note"][file_lanes[0]]
                join.descriptions[row] = f"is missing, as its file is unreadable: {cause}"
            elif wells[row]:
                well_matches[row] = well_lanes
    _add_well_matches(join, well_matches, lanes)
    return join


def _add_well_matches(
    join: Join, well_matches: Mapping[int, list[int]], lanes: pd.DataFrame
) -> None:
    """Add the rows that match by well only to `join`, and record conflicts with lane names."""
    assigned_lanes = {indices[0] for indices in join.candidates if len(indices) == 1}
    # If other lanes of a file match by name, a lane with a different name may be another sample.
    files_with_name_matches = {lanes["file"][lane] for lane in assigned_lanes}
    for row, indices in well_matches.items():
        join.candidates[row] = indices
        if len(indices) != 1:
            continue
        (lane,) = indices
        conflict = f"well {lanes['well'][lane]} is named {join.result_names[lane]}"
        if lane in assigned_lanes:
            join.candidates[row] = []
            join.descriptions[row] = f"is missing, and its {conflict}"
        elif not _is_default_name(join.result_names[lane]):
            join.descriptions[row] = f"was found by its well only, and {conflict}"
            if lanes["file"][lane] in files_with_name_matches:
                join.uncertain_rows.add(row)


def _is_default_name(lane_name: str) -> bool:
    return bool(_DEFAULT_LANE_NAME.fullmatch(lane_name))


def _match_names(
    names: pd.Series, result_names: Sequence[str], result_indices: Sequence[int]
) -> list[list[int]]:
    """List, for each of `names`, the matching `result_indices`; an empty name matches none."""
    named_indices = [index for index in result_indices if result_names[index]]
    matches = tables.find_name_matches(
        names.fillna(""), [result_names[index] for index in named_indices]
    )
    return [[named_indices[position] for position in positions] for positions in matches]


def _group_by_file(
    samples: pd.DataFrame,
    column: str,
    result_paths: Sequence[Collection[str]],
    base_directory: Path,
) -> dict[str, tuple[list[int], list[int]]]:
    """Map each entry of a file `column` to its row indices and the result indices of that file.

    `result_paths` holds the source files of each result. Rows without an entry are grouped under
    "", with all results.
    """
    rows_by_entry, results_by_path = defaultdict(list), defaultdict(list)
    for row, entry in enumerate(samples.get(column, pd.Series("", samples.index)).fillna("")):
        rows_by_entry[entry].append(row)
    for index, paths in enumerate(result_paths):
        for path in paths:
            results_by_path[path].append(index)
    paths_by_entry = resolve_entries(rows_by_entry.keys() - {""}, results_by_path, base_directory)
    results_by_entry = {"": list(range(len(result_paths)))} | {
        entry: sorted({index for path in paths for index in results_by_path[path]})
        for entry, paths in paths_by_entry.items()
    }
    return {entry: (rows, results_by_entry[entry]) for entry, rows in rows_by_entry.items()}


def _describe_absent_file(entry: str, base_directory: Path) -> str:
    path = Path(entry)
    is_relative = path.is_relative_to(base_directory)
    label = path.relative_to(base_directory) if is_relative else Path(path.parent.name, path.name)
    return f"is missing, as its file {label.as_posix()} was not given"


def _normalise_wells(wells: pd.Series) -> list[str]:
    """Convert ``a01`` to ``A1``, ``2.0`` to ``2``, and a missing well to ""."""
    text = tables.normalize_wells(wells.astype("str").str.normalize("NFKC"))
    numbers = pd.to_numeric(text.where(text.str.match(r"\d")), errors="coerce")
    text = text.mask(numbers.notna(), numbers.map("{:g}".format))
    return list(text.fillna("").tolist())
