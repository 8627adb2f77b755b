"""A direct implementation of SNAGEE: the benchmarks' baseline, and the tests' oracle."""

import numpy as np

from rnaqc_core.typing import Float64Array


def _compute_pair_correlations(values: Float64Array) -> Float64Array:
    """Compute Pearson's r for each pair of rows, in the order of a reference."""
    return np.asarray(np.corrcoef(values))[np.tril_indices(len(values), -1)]


def compute_study_snr(values: Float64Array, expected: Float64Array) -> float:
    """Compute the disattenuated score of genes by samples without missing values."""
    z, sample_count = np.arctanh(_compute_pair_correlations(values)), values.shape[1]
    variance, sampling_variance = (
        z.var(ddof=1),
        1 / (sample_count - 1) + 2 / (sample_count - 1) ** 2,
    )
    agreement = np.corrcoef(z, np.arctanh(expected))[0, 1]
    return float(agreement * np.sqrt(variance / (variance - sampling_variance)))


def compute_sample_snr(values: Float64Array, expected: Float64Array) -> Float64Array:
    """Compute each sample's score by recomputing all correlations without it."""
    target = (expected - expected.mean()) / expected.std(ddof=1)
    sd = _compute_pair_correlations(values).std(ddof=1)
    left_out_correlations = (
        _compute_pair_correlations(np.delete(values, sample, axis=1))
        for sample in range(values.shape[1])
    )
    distances = np.array(
        [np.mean(((r - r.mean()) / sd - target) ** 2) for r in left_out_correlations]
    )
    deviations = distances - np.median(distances)
    return np.asarray(deviations / (1.4826 * np.median(np.abs(deviations))))
