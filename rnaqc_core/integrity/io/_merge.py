"""Merge the files that describe one run into a single chip."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane

# PDF reports and .xad files store the RIN to one decimal.
_RIN_TOLERANCE = 0.11
# Formats round the creation time differently.
_TIME_TOLERANCE_SECONDS = 1


def merge_export_files(requested_parts: list[Chip], companion_parts: list[Chip]) -> Iterator[Chip]:
    """Merge the parsed files of one export. An unreadable file is yielded as a separate chip."""
    all_parts = requested_parts + companion_parts
    yield from (part for part in all_parts if part.problem)
    for parts in _group_chips([part for part in all_parts if not part.problem], _can_be_same_run):
        if not any(part in requested_parts for part in parts):
            continue
        is_bioanalyzer = parts[0].instrument == BIOANALYZER
        if is_bioanalyzer and any(part.ladder_lanes and part.lanes for part in parts):
            yield from (part for part in parts if part in requested_parts)  # complete chips
            continue
        trace_parts = [part for part in parts if any(lane.trace for lane in part.lanes)]
        other_parts = [part for part in parts if part not in trace_parts]
        # Results files have no well numbers, so an edited one could shift scores between lanes.
        if is_bioanalyzer:
            for part in list(other_parts):
                if not all(_has_matching_wells(part, trace_part) for trace_part in trace_parts):
                    other_parts.remove(part)
                    yield Chip(part.file, problem="its samples are not those of the run's traces")
        chip = _merge_chips(trace_parts + other_parts)
        has_results_request = any(part in requested_parts and part.lanes for part in other_parts)
        if any(part in requested_parts for part in trace_parts) and not has_results_request:
            chip = replace(chip, lanes=tuple(lane for lane in chip.lanes if lane.trace))
        if not chip.lanes:
            chip = replace(chip, problem="it holds no sample: give the run's other files with it")
        yield chip


def merge_run_copies(chips: list[Chip]) -> list[Chip]:
    """Merge the copies of a Bioanalyzer run that was saved in several formats.

    Each lane takes the most precise trace, and the vendor's values from any file that has them.
    """
    candidates = [chip for chip in chips if chip.instrument == BIOANALYZER and not chip.problem]
    merged_chips = {
        copies[0]: replace(_merge_chips(copies), ladder_lanes=_select_ladder_lanes(copies))
        for copies in _group_chips(sorted(candidates, key=_rank_precision, reverse=True), _is_copy)
    }
    return [
        merged_chips.get(chip, chip)
        for chip in chips
        if chip in merged_chips or chip not in candidates
    ]


def merge_lanes(first: Lane, second: Lane) -> Lane:
    """Fill the missing fields of `first` from `second`."""
    present_fields = {
        name: value
        for name, value in vars(first).items()
        if value not in (None, "") and not (isinstance(value, float) and math.isnan(value))
    }
    present_fields["other_files"] = (*first.other_files, second.file, *second.other_files)
    if first.trace and second.trace:
        # These times refer to the trace of `second`, whose time axis may be scaled differently.
        second = replace(second, ladder=None, marker_time=math.nan)
    return replace(second, **present_fields)


def _group_chips(chips: list[Chip], is_match: Callable[[Chip, Chip], bool]) -> list[list[Chip]]:
    """Add each chip to the first group in which it matches all members, or to a new group."""
    groups: list[list[Chip]] = []
    for chip in chips:
        for group in groups:
            if all(is_match(member, chip) for member in group):
                group.append(chip)
                break
        else:
            groups.append([chip])
    return groups


def _can_be_same_run(first: Chip, second: Chip) -> bool:
    """Return whether the instruments match, and the creation times match or are unknown."""
    has_different_time = _compute_time_difference(first, second) > _TIME_TOLERANCE_SECONDS
    return first.instrument == second.instrument and not has_different_time


def _compute_time_difference(first: Chip, second: Chip) -> float:
    """Return the seconds between the creation times, modulo 15 minutes; NaN if one is unknown."""
    return abs((first.creation_offset - second.creation_offset + 450) % 900 - 450)


def _is_copy(first: Chip, second: Chip) -> bool:
    """Return whether two chips are consistent and share a creation time or a RIN.

    Equal sample names are insufficient: they are often defaults, and failed chips are run again.
    """
    has_same_time = _compute_time_difference(first, second) <= _TIME_TOLERANCE_SECONDS
    has_same_rin = any(
        abs(left.vendor_score - right.vendor_score) <= _RIN_TOLERANCE
        for left, right in _match_lanes_by_well(first, second)
    )
    is_consistent = _can_be_same_run(first, second) and _has_matching_wells(first, second)
    return is_consistent and (has_same_time or has_same_rin)


def _rank_precision(chip: Chip) -> tuple[int, int, int]:
    """Return a sort key: the counts of measured traces, of all traces and of concentrations."""
    traces = [lane.trace for lane in chip.lanes if lane.trace]
    concentration_count = sum(lane.concentration >= 0 for lane in chip.lanes)
    return sum(not trace.approximate for trace in traces), len(traces), concentration_count


def _select_ladder_lanes(chips: list[Chip]) -> tuple[Lane, ...]:
    """Return the first non-empty `ladder_lanes`; formats number the ladder well differently."""
    return next((chip.ladder_lanes for chip in chips if chip.ladder_lanes), ())


def _match_lanes_by_well(first: Chip, second: Chip) -> list[tuple[Lane, Lane]]:
    lanes = {lane.well: lane for lane in first.lanes}
    return [(lanes[lane.well], lane) for lane in second.lanes if lane.well in lanes]


def _has_matching_wells(first: Chip, second: Chip) -> bool:
    """Return whether all shared wells have matching sample names and no conflicting RINs."""
    return all(
        (_is_printed_form(left.sample, right.sample) or _is_printed_form(right.sample, left.sample))
        and not abs(left.vendor_score - right.vendor_score) > _RIN_TOLERANCE
        for left, right in _match_lanes_by_well(first, second)
    )


def _is_printed_form(printed_name: str, name: str) -> bool:
    """Compare names, allowing for a PDF's truncation and a CSV export's loss of spaces."""
    printed_name, name = ("".join(text.casefold().split()) for text in (printed_name, name))
    return (
        name.startswith(printed_name[:-3]) if printed_name.endswith("...") else name == printed_name
    )


def _merge_chips(parts: list[Chip]) -> Chip:
    """Merge `parts` well by well; earlier parts take precedence."""
    ladder_lanes = _merge_lanes_by_well(part.ladder_lanes for part in parts)
    all_lanes = _merge_lanes_by_well(part.lanes for part in parts)
    # A TapeStation's trace file does not mark its ladder columns.
    lanes = [lane for key, lane in all_lanes.items() if not lane.well or key not in ladder_lanes]
    if all(lane.well.isdigit() for lane in lanes):
        lanes.sort(key=lambda lane: lane.well.zfill(9))
    return replace(
        parts[0],
        assay=next((part.assay for part in parts if part.assay), ""),
        lanes=tuple(lanes),
        ladder_lanes=tuple(ladder_lanes.values()),
        ladder=next((part.ladder for part in parts if part.ladder), None),
    )


def _merge_lanes_by_well(parts: Iterable[tuple[Lane, ...]]) -> dict[tuple[str, int], Lane]:
    """Merge lanes by well and occurrence number, because a file may list a well repeatedly."""
    merged_lanes: dict[tuple[str, int], Lane] = {}
    for lanes in parts:
        occurrences: Counter[str] = Counter()
        for lane in lanes:
            occurrences[lane.well] += 1
            key = lane.well, occurrences[lane.well]
            merged_lanes[key] = (
                merge_lanes(merged_lanes[key], lane) if key in merged_lanes else lane
            )
    return merged_lanes
