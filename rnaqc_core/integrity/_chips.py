"""The input data types: chips, lanes, traces and size calibrations."""

import math
from dataclasses import dataclass, field

import numpy as np

from rnaqc_core.errors import InputError
from rnaqc_core.integrity._assays import SIMULATED_SUFFIX
from rnaqc_core.typing import Float64Array

BIOANALYZER = "Bioanalyzer"
TAPESTATION = "TapeStation"
FRAGMENT_ANALYZER = "Fragment Analyzer"

#: The limits on the length of a trace.
MIN_POINTS = 100
MAX_POINTS = 100_000


@dataclass(frozen=True, eq=False)
class Trace:
    """Fluorescence against migration, small molecules first.

    Attributes
    ----------
    time
        Strictly increasing migration times in seconds. A TapeStation images its gel, so its
        values are 100 minus the run distance in percent of the lane.
    signal
        Fluorescence at each time.
    approximate
        True if the trace was digitised from an image. `signal` then has no unit.
    """

    time: Float64Array = field(repr=False)
    signal: Float64Array = field(repr=False)
    approximate: bool = False

    def __post_init__(self) -> None:
        point_count = len(self.signal)
        if len(self.time) != point_count:
            raise InputError(f"the trace has {len(self.time)} times but {point_count} values")
        if not MIN_POINTS <= point_count <= MAX_POINTS:
            raise InputError(
                f"the trace has {point_count} points; expected {MIN_POINTS} to {MAX_POINTS:,}"
            )
        if not (np.abs(self.signal).max() < 1e12 and np.abs(self.time).max() < 1e12):
            raise InputError("the trace holds values that are missing or not finite")
        if not (np.diff(self.time) > 0).all():
            raise InputError("the trace's times do not increase")

    @property
    def step(self) -> float:
        """The mean sampling interval."""
        return float(self.time[-1] - self.time[0]) / (len(self.time) - 1)


@dataclass(frozen=True)
class Ladder:
    """A size calibration of at least four bands, of which the first is the lower marker.

    Attributes
    ----------
    sizes
        The size of each band in nucleotides, in increasing order.
    times
        The migration time of each band, in the unit of `Trace.time`.
    """

    sizes: tuple[float, ...]
    times: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.sizes) < 4 or len(self.sizes) != len(self.times):
            raise InputError(f"the ladder has {len(self.times)} bands; sizing needs at least 4")
        for values in (self.sizes, self.times):
            if not (values[0] > 0 and values[-1] < 1e12 and (np.diff(values) > 0).all()):
                raise InputError("the ladder's sizes and times must be positive and increase")


@dataclass(frozen=True, eq=False)
class Lane:
    """One well of a run, with the values that its files contain.

    Attributes
    ----------
    well, sample, file
        The well's number or name, the sample's name (not unique), and the file it came from.
    trace
        None for an export of results alone.
    ladder
        The file's size calibration for this lane, if any.
    marker_time
        The time of the lower marker according to the vendor's software, or NaN.
    vendor_score, vendor_ratio, vendor_remark
        The vendor's RIN, RINe or RQN, its 28S/18S ratio, and its warnings.
    concentration, concentration_unit
        The vendor's concentration and its unit.
    other_files
        The files besides `file` that were merged into this lane.
    """

    well: str = ""
    sample: str = ""
    file: str = ""
    trace: Trace | None = None
    ladder: Ladder | None = None
    marker_time: float = math.nan
    vendor_score: float = math.nan
    vendor_ratio: float = math.nan
    vendor_remark: str = ""
    concentration: float = math.nan
    concentration_unit: str = ""
    other_files: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Chip:
    """One run of an instrument: a chip, a set of tapes or a row of capillaries.

    Attributes
    ----------
    file, instrument, assay
        The source file, the instrument's name and the assay's title.
    lanes
        The sample wells, in order.
    ladder_lanes
        The wells that held a ladder.
    ladder
        The file's size calibration for the entire run, if any.
    problem
        The error message if the file could not be read; otherwise empty.
    creation_offset
        The creation time of a Bioanalyzer run in seconds past the quarter hour, which is the same
        in all time zones. It distinguishes runs that have the same file name.
    is_simulated
        True if the traces come from `simulate_chip`, which also marks the assay's title.
    """

    file: str
    instrument: str = ""
    assay: str = ""
    lanes: tuple[Lane, ...] = field(default=(), repr=False)
    ladder_lanes: tuple[Lane, ...] = field(default=(), repr=False)
    ladder: Ladder | None = field(default=None, repr=False)
    problem: str = ""
    creation_offset: float = field(default=math.nan, repr=False)
    is_simulated: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        if self.assay.endswith(SIMULATED_SUFFIX):
            object.__setattr__(self, "is_simulated", True)
