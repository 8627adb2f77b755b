"""SNAGEE's scores: how well a study's gene-gene correlations agree with a reference."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.snr._correlations import (
    compute_pair_correlations,
    detect_usable_genes,
    mask_infinite_values,
)
from rnaqc_core.snr.models._reference import Reference, load_reference
from rnaqc_core.typing import Float64Array, PathLike

MIN_GENES = 20
MIN_SAMPLES = 4
_GENES_PER_BLOCK = 250


class StudyScore(NamedTuple):
    """The signal-to-noise ratio of a study.

    Attributes
    ----------
    snr
        The score corrected for the number of samples (disattenuated).
    plain
        The uncorrected score.
    genes
        The number of genes that were scored.
    """

    snr: float
    plain: float
    genes: int


def polish(values: pd.DataFrame) -> pd.DataFrame:
    """Normalise a study as the paper does, by a median polish of the entire table.

    Parameters
    ----------
    values
        Log values, genes by samples. Missing values are skipped.

    Returns
    -------
    pandas.DataFrame
        The residuals, with the labels of `values`.
    """
    residuals = stats.fit_median_polish(values).residuals
    return pd.DataFrame(residuals, index=values.index, columns=values.columns, copy=False)


def score_study(values: pd.DataFrame, reference: Reference | PathLike | None = None) -> StudyScore:
    """Compute the signal-to-noise ratio of a study, as ``qualStudy`` of the R package does.

    The plain score is the correlation, over all pairs of genes, between the study's correlations
    r and the reference's m. Sampling error attenuates it in small studies, so the corrected score
    uses z = atanh(r) and subtracts the sampling variance e of z for N samples::

        snr = cor(z, atanh m) * sqrt(var z / (var z - e)),   e = 1/(N-1) + 2/(N-1)^2

    Parameters
    ----------
    values
        Polished log values, genes by samples, named as in the reference. At least 20 genes and 4
        samples are needed. A gene is used if it is present in more than 75% of the samples, and
        each pair uses the samples that have both genes.
    reference
        Anything that :func:`load_reference` takes. The default is the shipped human reference.

    Returns
    -------
    StudyScore
        Both scores. The corrected one is NaN if var z is less than e, as in pure noise.

    Examples
    --------
    >>> from rnaqc_core import snr
    >>> round(snr.score_study(snr.polish(snr.example("leukemia").values)).plain, 2)
    0.37
    """
    matrix, expected = _select_shared_genes(values, load_reference(reference))
    return compare_correlations(compute_pair_correlations(matrix), expected, *matrix.shape)


def compare_correlations(
    observed: Float64Array, expected: Float64Array, gene_count: int, sample_count: int
) -> StudyScore:
    """Compute :func:`score_study` from the pair correlations of the study and of the reference."""
    with np.errstate(divide="ignore", invalid="ignore"):
        z = np.arctanh(observed)
        (finite_z,) = _select_finite(z)
        variance = finite_z.var(ddof=1) if len(finite_z) > 1 else np.float64("nan")
        sampling_variance = 1 / (sample_count - 1) + 2 / (sample_count - 1) ** 2
        correction = np.sqrt(variance / (variance - sampling_variance))
        snr = _correlate_vectors(z, np.arctanh(expected)) * correction
        return StudyScore(float(snr), _correlate_vectors(observed, expected), gene_count)


def score_samples(values: pd.DataFrame, reference: Reference | PathLike | None = None) -> pd.Series:
    """Compute each sample's effect on the study's SNR, as ``qualSample`` of the R package does.

    With sample i left out, L(i) is the mean squared distance between the standardised
    correlations of the study and of the reference. The score is the robust z of L. A study is
    closer to the reference without a bad sample, so that sample scores below zero. Moderate noise
    *raises* the score; see :func:`noise_scores`.

    Parameters
    ----------
    values, reference
        As for :func:`score_study`.

    Returns
    -------
    pandas.Series
        The score of each sample. Under -3 deserves inspection, and under -5 is serious.

    Notes
    -----
    Unlike the R package, this replaces a missing value by its gene's mean, and drops a gene that is
    constant with or without one sample.
    """
    matrix, expected = _select_shared_genes(values, load_reference(reference), leave_one_out=True)
    distances = _compute_leave_one_out_distances(matrix, expected)
    return pd.Series(
        stats.compute_robust_z(distances), index=values.columns.rename("sample"), name="snr"
    )


def _compute_leave_one_out_distances(matrix: Float64Array, expected: Float64Array) -> Float64Array:
    """Compute L(i) of :func:`score_samples` for each sample i, up to a shared additive constant.

    Without sample i, the correlation ``r[a, b]`` of genes a and b becomes
    ``d[a, i] * d[b, i] * r[a, b] - u[a, i] * u[b, i]``. That update has rank one, so three matrix
    products give every L exactly, and the correlations are computed only once.
    """
    x = stats.normalise_rows(matrix)
    gene_count, sample_count = x.shape
    target = np.nan_to_num(expected - np.nanmean(expected)) / np.nanstd(expected, ddof=1)
    inflation = sample_count / (sample_count - 1)
    d = 1 / np.sqrt(1 - inflation * x**2)
    u = np.sqrt(inflation) * x * d
    dd = d**2

    # Sums over all pairs: per left-out sample of r^2 and of r * target, and of r^2 in the study.
    squares, products, study_squares = np.zeros(sample_count), np.zeros(sample_count), 0.0
    for start in range(0, gene_count, _GENES_PER_BLOCK):
        end = min(start + _GENES_PER_BLOCK, gene_count)
        is_pair = np.tri(end - start, end, k=start - 1, dtype=bool)
        r = x[start:end] @ x[:end].T * is_pair
        target_block = np.zeros(r.shape)
        target_block[is_pair] = target[start * (start - 1) // 2 : end * (end - 1) // 2]
        products += _sum_products(d[start:end], (r * target_block) @ d[:end])
        products -= _sum_products(u[start:end], target_block @ u[:end])
        r *= r
        squares += _sum_products(dd[start:end], r @ dd[:end])
        study_squares += r.sum()

    pair_count = len(target)
    xd, xdu = x.T @ d, x.T @ (d * u)
    sums = (_sum_products(xd, xd) - u.sum(axis=0) ** 2 - gene_count) / 2
    diagonal = _sum_products(dd, dd)
    squares += (diagonal - 2 * _sum_products(xdu, xdu) + _sum_products(u, u) ** 2 - gene_count) / 2
    study_sum = ((x.sum(axis=0) ** 2).sum() - gene_count) / 2
    sd = np.sqrt((study_squares - study_sum**2 / pair_count) / (pair_count - 1))
    variances = squares / pair_count - (sums / pair_count) ** 2
    return np.asarray(variances / sd**2 - 2 * products / pair_count / sd)


def _select_shared_genes(
    values: pd.DataFrame, reference: Reference, *, leave_one_out: bool = False
) -> tuple[Float64Array, Float64Array]:
    """Return the usable genes' rows, in the reference's order, and their expected correlations."""
    if values.shape[1] < MIN_SAMPLES:
        raise InputError(f"the SNR needs at least {MIN_SAMPLES} samples, got {values.shape[1]}")
    genes = values.index.astype("str")
    if genes.has_duplicates:
        raise InputError(f"genes occur more than once: {format_items(genes[genes.duplicated()])}")
    row_indices = genes.get_indexer(reference.genes)
    is_selected = row_indices >= 0
    matrix = mask_infinite_values(values.to_numpy(dtype=float)[row_indices[is_selected]])
    is_usable = detect_usable_genes(matrix, leave_one_out=leave_one_out)
    is_selected[is_selected] = is_usable
    if is_selected.sum() < MIN_GENES:
        raise InputError(
            f"the SNR needs at least {MIN_GENES} of the reference's genes to be measured and to "
            f"vary, and {is_selected.sum()} do"
        )
    return matrix[is_usable], reference.select_pairs(is_selected)


def _sum_products(first: Float64Array, second: Float64Array) -> Float64Array:
    """Compute the dot product of each column of `first` with the same column of `second`."""
    return np.asarray(np.einsum("gi,gi->i", first, second))


def _select_finite(*vectors: Float64Array) -> list[Float64Array]:
    """Drop the positions at which any of `vectors` is not finite."""
    is_finite = np.logical_and.reduce([np.isfinite(vector) for vector in vectors])
    return list(vectors) if is_finite.all() else [vector[is_finite] for vector in vectors]


def _correlate_vectors(first: Float64Array, second: Float64Array) -> float:
    """Compute Pearson's r on the positions where both vectors are finite."""
    x, y = _select_finite(first, second)
    # numpy.corrcoef would copy both vectors, which have millions of elements.
    count, sum_x, sum_y = len(x), x.sum(), y.sum()
    variance_product = (count * (x @ x) - sum_x**2) * (count * (y @ y) - sum_y**2)
    return float((count * (x @ y) - sum_x * sum_y) / np.sqrt(variance_product))
