"""Simulate Bioanalyzer chips: random RNA fragmentation, band broadening and detector noise."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal, get_args

import numpy as np

from rnaqc_core.errors import InputError, check_choice, check_range
from rnaqc_core.integrity._assays import (
    SAMPLE_TYPES,
    SIMULATED_SUFFIX,
    SINGLE_BAND_TYPES,
    SampleType,
)
from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane, Trace
from rnaqc_core.integrity.traces._ladder import (
    AXIS,
    AXIS_STEP,
    MARKER_POSITION,
    NANO_LADDER,
    position,
)
from rnaqc_core.integrity.traces._signal import apply_vendor_filter, smooth_signal
from rnaqc_core.typing import Float64Array

Fault = Literal[
    "blank", "failed run", "no marker", "wavy baseline", "small RNA", "ghost peak", "spike",
    "genomic DNA",
]  # fmt: skip
#: The faults that `simulate_chip` can add to a lane.
FAULTS: tuple[Fault, ...] = get_args(Fault)
#: The placeholder in `Chip.file` and `Lane.file` of a simulated chip, which has no file.
SIMULATED_FILE = "simulated"

# Length in nucleotides, and fraction of the total mass.
_SMALL_RNAS = (*((length, 0.003) for length in range(62, 108, 5)), (120, 0.004), (157, 0.006))
_MRNAS = tuple((length, 0.012) for length in range(900, 6600, 380))
_RRNAS = {
    "eukaryote": ((1870, 0.235), (5000, 0.545)),
    "plant": ((1000, 0.03), (1250, 0.04), (1490, 0.08), (1800, 0.22), (3700, 0.41)),
    "prokaryote": ((1540, 0.28), (3200, 0.5)),
    "single-band": ((1870, 0.25), (1900, 0.25), (1960, 0.28)),
}
_ASSAY_TITLES = {"plant": "Plant RNA Nano", "prokaryote": "Prokaryote Total RNA Nano"}
_LENGTHS = np.arange(1.0, 7000)
_AREA_PER_NG = 0.4  # gives peaks of a real Nano chip's height
_LADDER_NG = 150.0
_MARKER_NG = 7.0


def simulate_chip(
    damage: Mapping[str, float] | Iterable[float],
    *,
    sample_type: SampleType = "eukaryote",
    faults: Mapping[str, Fault] | None = None,
    concentration: float = 100.0,
    noise: float = 0.03,
    stretch: float = 1.0,
    seed: int = 0,
) -> Chip:
    """Simulate a Bioanalyzer Nano chip, with a ladder and one lane per sample.

    All bonds break with the same probability, so the longer 28S rRNA degrades faster than the 18S.
    The lanes have no vendor's score, and are not used to measure accuracy.

    Parameters
    ----------
    damage
        Each sample's damage, from 0 (intact) to 1 (about 8 cuts per 1,000 nt), by name. A plain
        sequence is named ``Sample 1``, ``Sample 2`` and so on. A chip may have any number.
    sample_type
        One of `SAMPLE_TYPES`. It sets the lengths of the ribosomal RNAs.
    faults
        One of `FAULTS` for each faulty lane, by sample name.
    concentration
        The concentration of all samples, in ng/µl.
    noise
        The detector's standard deviation, in fluorescence units. The marker is about 7 high.
    stretch
        The factor on migration times, in [0.85, 1.25]; 1.05 is 5% slower.
    seed
        The seed for the noise and each lane's drift.

    Returns
    -------
    Chip
        The chip, with `Chip.is_simulated` set.

    Examples
    --------
    >>> from rnaqc_core import integrity
    >>> chip = integrity.simulate_chip({"fresh": 0.0, "left on the bench": 0.6})
    >>> [lane.sample for lane in chip.lanes]
    ['fresh', 'left on the bench']
    """
    if hasattr(damage, "items"):
        damage_by_sample = dict(damage.items())
    else:
        damage_by_sample = {f"Sample {well}": level for well, level in enumerate(damage, start=1)}
    faults = faults or {}
    check_choice("sample_type", sample_type, SAMPLE_TYPES)
    for sample, fault in faults.items():
        check_choice("each key of faults", sample, damage_by_sample)
        check_choice("each value of faults", fault, FAULTS)
    if not damage_by_sample:
        raise InputError("damage is empty; expected one number in [0, 1] for each sample")
    for sample, level in damage_by_sample.items():
        check_range(f"damage of {sample}", level, 0, 1)
    if not concentration > 0:
        raise InputError(f"concentration must be positive, got {concentration}")
    check_range("noise", noise, 0)
    check_range("stretch", stretch, 0.85, 1.25)

    rng = np.random.default_rng(seed)
    band_positions = position(NANO_LADDER.sizes[1:]).tolist()
    ladder_mass = sum(map(_build_peak, band_positions)) / len(band_positions)
    ladder_trace = _simulate_trace(np.asarray(_LADDER_NG * ladder_mass), None, noise, stretch, rng)
    lanes = []
    for well, (sample, level) in enumerate(damage_by_sample.items(), start=1):
        mass = concentration * _compute_mass_profile(sample_type, level)
        trace = _simulate_trace(
            mass, faults.get(sample), noise, stretch * rng.normal(1, 0.008), rng
        )
        lanes.append(Lane(str(well), str(sample), SIMULATED_FILE, trace))
    assay = _ASSAY_TITLES.get(sample_type, "Eukaryote Total RNA Nano") + SIMULATED_SUFFIX
    ladder_lane = Lane(str(len(lanes) + 1), "Ladder", SIMULATED_FILE, ladder_trace)
    return Chip(SIMULATED_FILE, BIOANALYZER, assay, tuple(lanes), (ladder_lane,), is_simulated=True)


def simulate_example() -> Chip:
    """Simulate the default chip of the notebooks and panels.

    Returns
    -------
    Chip
        Ten lanes from intact to fully degraded, one with genomic DNA and one blank.
    """
    damage = {"liver 1": 0.05, "liver 2": 0.12, "liver 3": 0.2, "kidney 1": 0.3, "kidney 2": 0.42}
    damage |= {"kidney 3": 0.52, "biopsy 1": 0.62, "biopsy 2": 0.72, "FFPE 1": 0.92, "FFPE 2": 1}
    damage |= {"spleen": 0.15, "water": 0}
    return simulate_chip(damage, faults={"spleen": "genomic DNA", "water": "blank"})


def cuts_per_kilobase(damage: float) -> float:
    """Convert a damage level of `simulate_chip` to a fragmentation rate.

    Parameters
    ----------
    damage
        The damage level, in [0, 1].

    Returns
    -------
    float
        The mean number of breaks per 1,000 nt.
    """
    return float(0.004 + 0.5 * damage + 1.2 * damage**3 + 6.3 * damage**12)


def compute_fragment_masses(length: int, break_probability: float) -> Float64Array:
    """Return the fraction of a molecule's mass in fragments of 1, 2, ... `length` nt.

    Each bond breaks with `break_probability` (Montroll and Simha 1940). The fractions sum to one.
    """
    sizes = np.arange(1, length + 1)
    fragment_counts = (
        break_probability
        * (1 - break_probability) ** (sizes - 1)
        * (2 + (length - sizes - 1) * break_probability)
    )
    fragment_counts[-1] = (1 - break_probability) ** (length - 1)
    return np.asarray(fragment_counts * sizes / length)


def _compute_mass_profile(sample_type: SampleType, damage: float) -> Float64Array:
    """Return the fraction of a sample's mass at each point of the standard axis."""
    rrnas = _RRNAS["single-band" if sample_type in SINGLE_BAND_TYPES else sample_type]
    mass = np.zeros(len(_LENGTHS))
    for length, mass_fraction in _SMALL_RNAS + _MRNAS + rrnas:
        fragment_mass = mass_fraction * compute_fragment_masses(
            length, cuts_per_kilobase(damage) / 1000
        )
        mass[:length] += fragment_mass
        if (length, mass_fraction) in _MRNAS:  # Spread the intact mRNA over 380 lengths.
            mass[length - 1] -= fragment_mass[-1]
            mass[length - 190 : length + 190] += fragment_mass[-1] / 380
    mass *= np.interp(_LENGTHS, [30, 70], [0, 1]) ** 2  # Short fragments bind little dye.
    # Long RNA stays partly folded on the chip, so it migrates like a shorter molecule.
    apparent_lengths = np.minimum(_LENGTHS, 2000) + 0.55 * np.maximum(_LENGTHS - 2000, 0)
    cumulative_mass = np.interp(AXIS + AXIS_STEP / 2, position(apparent_lengths), np.cumsum(mass))
    return np.asarray(_build_broadening_matrix() @ np.diff(cumulative_mass, prepend=0))


def _simulate_trace(
    mass: Float64Array, fault: Fault | None, noise: float, stretch: float, rng: np.random.Generator
) -> Trace:
    """Add the marker and `fault` to a mass profile, and convert it to a noisy detector signal."""
    total_mass = float(mass.sum())
    if fault == "blank":
        mass = 0 * mass
    elif fault == "failed run":
        mass = smooth_signal(mass, 40)
    elif fault == "small RNA":
        mass = mass + 3 * total_mass * _build_peak(25.0, 0.6)
    elif fault == "ghost peak":
        mass = mass + 0.6 * total_mass * _build_peak(rng.uniform(32, 36), 0.25)
    elif fault == "genomic DNA":
        mass = mass + 0.4 * total_mass * _build_peak(58.0, 2.5)
    if fault != "no marker":
        mass = mass + _MARKER_NG * _build_peak(MARKER_POSITION, 0.17)
    signal = np.interp(AXIS, AXIS * stretch, _AREA_PER_NG * mass * AXIS)
    max_height = float(signal.max())
    if fault == "wavy baseline":
        signal += 0.2 * max_height * np.sin(np.maximum(AXIS - 26, 0) * rng.uniform(0.28, 0.32))
    elif fault == "spike":
        signal[rng.integers(300, 440)] += 2 * max_height
    signal += rng.normal(0, 0.05) * np.linspace(0, 1, len(AXIS)) + rng.normal(0, noise, len(AXIS))
    return Trace(AXIS, apply_vendor_filter(signal))


def _compute_band_width(centre: float) -> float:
    """Return the standard deviation in seconds of a band at `centre`; slow bands are broader."""
    return float(np.interp(centre, [22.5, 42, 50, 60], [0.15, 0.22, 0.48, 1.0]))


def _build_peak(centre: float, width: float | None = None) -> Float64Array:
    """Return a Gaussian on the standard axis that sums to one."""
    shape = np.exp(-0.5 * ((AXIS - centre) / (width or _compute_band_width(centre))) ** 2)
    return np.asarray(shape / shape.sum())


@cache
def _build_broadening_matrix() -> Float64Array:
    """Return the matrix that spreads each point of the standard axis to its band width."""
    return np.column_stack([_build_peak(centre) for centre in AXIS.tolist()])
