"""Separate the plates of a table in which several exports were pasted under one header."""

import pandas as pd

from rnaqc_core.errors import InputError


def assign_pasted_plates(cells: pd.DataFrame, name: str) -> pd.Series:
    """Assign each row a plate index; a plate starts where a well recurs.

    `cells` has `well`, `dye`, `sample`, `target` and `value` as text. If the rows were sorted
    after pasting, they count as one plate.

    Raises
    ------
    InputError
        If sorted rows give one well several values for the same sample and target.
    """
    single_plate = pd.Series(0, cells.index)
    wells = (
        cells.dropna(subset="well")
        .fillna("")
        .drop_duplicates(["well", "sample", "target", "value"])
    )
    if not _has_conflicts(wells.assign(plate=0)):
        return single_plate
    plate_indices, plate_index, plate_positions, previous_position = (
        [],
        0,
        set[tuple[str, str]](),
        None,
    )
    for position in zip(cells["well"].fillna(""), cells["dye"].fillna(""), strict=True):
        if position[0] and position != previous_position and position in plate_positions:
            plate_index, plate_positions = plate_index + 1, set()
        plate_positions.add(previous_position := position)
        plate_indices.append(plate_index)
    plates = pd.Series(plate_indices, cells.index)
    # In any other order, rows fall into more plates than any well has reactions.
    if plate_index < cells["well"].value_counts().max() and not _has_conflicts(
        wells.assign(plate=plates)
    ):
        return plates
    if (is_repeated := wells.duplicated(["well", "sample", "target"])).any():
        raise InputError(
            f"{name}, line {is_repeated.idxmax()}: well {wells['well'][is_repeated].iloc[0]} has a "
            "second value for the same sample and target; add a column plate to identify the plates"
        )
    return single_plate


def _has_conflicts(wells: pd.DataFrame) -> bool:
    """Test whether a plate uses a well twice. A multiplexed well has one sample, many targets."""
    has_two_samples = (wells.groupby(["plate", "well"])["sample"].nunique() > 1).any()
    return bool(has_two_samples or wells.duplicated(["plate", "well", "target"]).any())
