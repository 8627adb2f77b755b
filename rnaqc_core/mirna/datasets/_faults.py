"""Simulated faults on arrays, for teaching and for testing the verdict."""

from dataclasses import replace
from typing import Final

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.datasets._extraction import extract_features
from rnaqc_core.mirna.datasets._simulate import simulate_arrays
from rnaqc_core.typing import Float64Array

#: The name and the effect of each fault that :func:`simulate_fault` can simulate.
FAULTS: Final = {
    "weak labelling": "an eighth of the signal is left",
    "bubble": "a disc of 10% of the surface gets a tenth of the signal",
    "smear": "a disc of 5% of the surface is twice as bright as the background",
    "poor wash": "the background is three times as high, and uneven",
    "uneven mixing": "the signal falls from one end of the array to a quarter at the other",
    "degraded RNA": "each miRNA is off by a random factor, with an SD of 1 log2 unit",
}


def simulate_fault(
    arrays: Arrays, sample: str, fault: str, *, seed: int | np.random.Generator = 0
) -> Arrays:
    """Simulate a fault on one array, and recompute the scanner's derived columns for it.

    Parameters
    ----------
    arrays
        Arrays with positions and the extra column gBGUsed, such as simulated arrays or
        dd.micro.
    sample
        The array to modify.
    fault
        A key of ``FAULTS``.
    seed
        A seed or a generator.

    Returns
    -------
    Arrays
        A copy with the fault, marked as simulated.
    """
    check_choice("fault", fault, FAULTS)
    array = arrays.select([sample])
    if array.positions is None or "gBGUsed" not in array.extra:
        raise InputError(f"{arrays.name}: simulating a fault needs Row, Col and extra=['gBGUsed']")
    rng = np.random.default_rng(seed)
    raw = array.require_intensity("simulating a fault")
    background = array.extra["gBGUsed"][sample].to_numpy()
    net_signal = raw[sample].to_numpy() - background
    positions = (array.positions / array.positions.max()).to_numpy()

    def scale_signal(factor: Float64Array | float) -> Float64Array:
        """Multiply the hybridisation signal by `factor`, and preserve the scanner's noise level."""
        probe_level = (
            pd.Series(net_signal, raw.index)
            .groupby(["mirna", "probe"])
            .transform("median")
            .clip(lower=0)
        )
        noise = rng.normal(0, array.get_negative_features()[sample].std(), len(net_signal))
        is_signal = probe_level.to_numpy() > 3 * noise.std()
        noise_weight = np.sqrt(np.maximum(1 - np.square(factor), 0))
        dim_signal = net_signal + probe_level.to_numpy() * (factor - 1)
        return np.asarray(
            np.where(is_signal, net_signal * factor + noise * noise_weight, dim_signal)
        )

    def draw_disc(area_fraction: float) -> Float64Array:
        """Return 1 for the features inside a disc at a random position, and 0 for the others."""
        centre = rng.uniform(0.2, 0.8, 2)
        return np.asarray(
            np.linalg.norm(positions - centre, axis=1) < np.sqrt(area_fraction / np.pi), dtype=float
        )

    match fault:
        case "weak labelling":
            net_signal = scale_signal(1 / 8)
        case "bubble":
            net_signal = scale_signal(1 - 0.9 * draw_disc(0.1))
        case "smear":
            net_signal = net_signal + background * draw_disc(0.05)
        case "poor wash":
            net_signal = net_signal + background * rng.normal(0, 0.15, len(net_signal))
            background = 3 * background
        case "uneven mixing":
            net_signal = scale_signal(0.25 ** positions[:, 0])
        case "degraded RNA":
            gene_indices, genes = pd.factorize(raw.index.get_level_values("mirna"))
            net_signal = scale_signal(2 ** rng.normal(size=len(genes))[gene_indices])

    def to_table(values: Float64Array) -> pd.DataFrame:
        return pd.DataFrame({sample: values}, raw.index)

    faulty_array = extract_features(
        replace(
            array,
            intensity=to_table((background + net_signal).clip(1)),
            extra={"gBGUsed": to_table(background)},
        )
    )
    return _replace_sample(arrays, faulty_array, sample)


def simulate_example() -> Arrays:
    """Simulate the example of the panel and the report.

    Returns
    -------
    Arrays
        Eight arrays in the paper's first design, with a smear on ``Fib_3``.
    """
    arrays = simulate_fault(simulate_arrays("dat1").arrays, "Fib_3", "smear")
    return replace(arrays, name="a simulated example")


def _replace_sample(arrays: Arrays, array: Arrays, sample: str) -> Arrays:
    """Return `arrays` with the values of `sample` taken from `array`."""

    def merge_table(
        table: pd.DataFrame | None, replacement: pd.DataFrame | None
    ) -> pd.DataFrame | None:
        return (
            table
            if table is None or replacement is None
            else table.assign(**{sample: replacement[sample].to_numpy()})
        )

    scanner = arrays.scanner.copy()
    scanner.update(array.scanner)
    return replace(
        arrays,
        intensity=merge_table(arrays.intensity, array.intensity),
        total=merge_table(arrays.total, array.total),
        detected=merge_table(arrays.detected, array.detected),
        scanner=scanner,
        extra={
            name: table.assign(**{sample: array.extra.get(name, table)[sample].to_numpy()})
            for name, table in arrays.extra.items()
        },
        name=arrays.name if arrays.is_simulated else f"{arrays.name} with a simulated fault",
        is_simulated=True,
    )
