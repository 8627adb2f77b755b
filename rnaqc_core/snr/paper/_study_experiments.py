"""The paper's experiments on the SNR of studies: Figures 1 to 4, and three failures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError
from rnaqc_core.snr import faults
from rnaqc_core.snr._assess import assess
from rnaqc_core.snr._snagee import polish, score_study
from rnaqc_core.snr._study import Study
from rnaqc_core.snr.models._reference import Reference
from rnaqc_core.snr.paper._comparisons import MIN_CLASS_SIZE, Contrast

# Standard deviations of simulated noise, as multiples of the study's residual SD.
NOISE_LEVELS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)
_OUTLIER_COUNTS = (0, 1, 2, 5, 10, 20)
_SUBSET_SIZES = (10, 15, 20, 30, 50, 80, 200)
_SIGNIFICANCE_LEVEL = 0.001
_SIGNIFICANCE_COLUMNS = ["study", "noise", "class", "snr", "deg_percent"]


def planted_failures(study: Study, reference: Reference) -> pd.DataFrame:
    """Simulate the three failures that the paper found in public studies.

    Parameters
    ----------
    study
        A sound study.
    reference
        The reference to score against.

    Returns
    -------
    pandas.DataFrame
        ``snr``, ``snr_plain`` and ``verdict`` by ``fault``. The first row is `study` unchanged.
    """
    variants = {
        "as published": study,
        "scrambled values": faults.scramble(study),
        "81% zeros": faults.set_zeros(study),
        "three batches": faults.normalise_in_batches(study),
    }
    verdicts = [assess(variant, reference=reference).study for variant in variants.values()]
    table = pd.DataFrame(verdicts, index=pd.Index(list(variants), name="fault"))
    return table[["snr", "snr_plain", "verdict"]]


def platform_comparison(
    studies: Sequence[Study],
    label: str,
    reference: Reference,
    *,
    noise_levels: Sequence[float] = (0,),
) -> pd.DataFrame:
    """Compare the SNR and the differential genes of the same samples across platforms (Figure 1).

    Parameters
    ----------
    studies
        One study per platform.
    label
        The sample label whose classes are each tested against all the others.
    reference
        The reference to score against.
    noise_levels
        Each study is scored with simulated noise of each level, in residual standard deviations.
        There must be three or more combinations of study and level.

    Returns
    -------
    pandas.DataFrame
        Per ``study``, ``noise`` level and ``class``: the plain ``snr``, and ``deg_percent``, the
        percentage of genes with p < 0.001 in Welch's test.
    """
    if (point_count := len(studies) * len(noise_levels)) < 3:
        raise InputError(
            f"a correlation across platforms needs three or more studies, got {point_count}"
        )
    rows = []
    for study in studies:
        labels = study.get_labels(label).dropna()
        for level in noise_levels:
            values = polish(faults.add_noise(study, level).values)
            score = score_study(values, reference).plain
            for name, members in labels.groupby(labels):
                if len(members) >= MIN_CLASS_SIZE:
                    other_samples = labels.index.difference(members.index)
                    percent = _compute_differential_percent(values, members.index, other_samples)
                    rows.append((study.name, level, name, score, percent))
    return pd.DataFrame(rows, columns=_SIGNIFICANCE_COLUMNS)


def added_noise(contrasts: Sequence[Contrast], reference: Reference) -> pd.DataFrame:
    """Measure the SNR and the differential genes as all samples get noisier (Figure 2).

    Parameters
    ----------
    contrasts
        The contrasts.
    reference
        The reference to score against.

    Returns
    -------
    pandas.DataFrame
        The columns of :func:`platform_comparison`, with each contrast as a ``class``, for simulated
        noise of 0 to 3 residual standard deviations.
    """
    rows = []
    for contrast in contrasts:
        noise = np.random.default_rng(0).normal(size=contrast.residuals.shape)
        noise *= np.nanstd(contrast.residuals)
        for level in NOISE_LEVELS:
            values = contrast.residuals + level * noise
            percent = _compute_differential_percent(
                values, contrast.majority_samples, contrast.minority_samples
            )
            score = score_study(values, reference).plain
            rows.append((contrast.study.name, level, contrast.name, score, percent))
    return pd.DataFrame(rows, columns=_SIGNIFICANCE_COLUMNS)


def correlations(table: pd.DataFrame) -> pd.DataFrame:
    """Correlate the SNR with the percentage of differential genes (Figures 1 and 2).

    Parameters
    ----------
    table
        The result of :func:`platform_comparison` or :func:`added_noise`.

    Returns
    -------
    pandas.DataFrame
        Per class: Pearson's ``r``, and the highest percentage as ``most_deg_percent``.
    """
    by_class = table.groupby("class", sort=False)
    with np.errstate(invalid="ignore", divide="ignore"):
        r = {name: rows["snr"].corr(rows["deg_percent"]) for name, rows in by_class}
    summary = pd.DataFrame({"r": r, "most_deg_percent": by_class["deg_percent"].max()})
    return summary.rename_axis("class")


def count_positive_correlations(table: pd.DataFrame) -> tuple[int, int]:
    """Count the classes whose differential genes rise with the SNR, without simulated noise.

    Parameters
    ----------
    table
        The result of :func:`platform_comparison`.

    Returns
    -------
    positive_count : int
        The number of classes with a positive correlation.
    class_count : int
        The number of classes.
    """
    r = correlations(table[table["noise"] == 0])["r"]
    return int((r > 0).sum()), len(r)


def added_outliers(
    contrasts: Sequence[Contrast], reference: Reference, *, draws: int = 8
) -> pd.DataFrame:
    """Score subsets of a fixed size that contain more and more minority samples (Figure 3).

    Parameters
    ----------
    contrasts
        The contrasts.
    reference
        The reference to score against.
    draws
        The number of random subsets for each number of outliers.

    Returns
    -------
    pandas.DataFrame
        Per ``contrast`` and number of ``outliers``: the mean ``snr``, and the range of the middle
        95% of the draws as ``low`` and ``high``.
    """
    generator, rows = np.random.default_rng(0), []
    for contrast in contrasts:
        size = round(0.75 * len(contrast.majority_samples))
        max_outlier_count = min(len(contrast.minority_samples), size / 3)
        for count in (count for count in _OUTLIER_COUNTS if count <= max_outlier_count):
            for _ in range(draws):
                inliers = generator.choice(contrast.majority_samples, size - count, replace=False)
                outliers = generator.choice(contrast.minority_samples, count, replace=False)
                score = score_study(contrast.residuals[[*inliers, *outliers]], reference)
                rows.append((contrast.name, count, score.snr))
    return _summarise_draws(pd.DataFrame(rows, columns=["contrast", "outliers", "snr"]))


def summarise_added_outliers(table: pd.DataFrame) -> pd.Series:
    """Compute the change in SNR from no outliers to the largest number of them.

    Parameters
    ----------
    table
        The result of :func:`added_outliers`.

    Returns
    -------
    pandas.Series
        The change for each contrast.
    """
    snrs = table.groupby("contrast", sort=False)["snr"]
    return (snrs.last(skipna=False) - snrs.first(skipna=False)).rename("change in SNR")


def study_size(studies: Sequence[Study], reference: Reference, *, draws: int = 12) -> pd.DataFrame:
    """Score random subsets of each study, with and without disattenuation (Figure 4).

    Parameters
    ----------
    studies
        The studies.
    reference
        The reference to score against.
    draws
        The number of random subsets of each size.

    Returns
    -------
    pandas.DataFrame
        Per ``study``, kind of ``score`` and number of ``samples``: the mean ``snr``, and the range
        of the middle 95% of the draws as ``low`` and ``high``. The last size is the entire study.
    """
    generator, rows = np.random.default_rng(0), []
    for study in studies:
        values = polish(study.values)
        sample_count = values.shape[1]
        subset_sizes = [size for size in _SUBSET_SIZES if size < 0.9 * sample_count]
        for size in (*subset_sizes, sample_count):
            for _ in range(1 if size == sample_count else draws):
                subset = values.iloc[:, generator.choice(sample_count, size, replace=False)]
                score = score_study(subset, reference)
                rows.append((study.name, "disattenuated", size, score.snr))
                rows.append((study.name, "plain", size, score.plain))
    return _summarise_draws(pd.DataFrame(rows, columns=["study", "score", "samples", "snr"]))


def summarise_study_size(table: pd.DataFrame) -> pd.Series:
    """Compute how much the mean SNR varies with the size of the subset.

    Parameters
    ----------
    table
        The result of :func:`study_size`.

    Returns
    -------
    pandas.Series
        For each kind of score, its range over the sizes, averaged over the studies.
    """
    snrs = table.groupby(["score", "study"])["snr"]
    return (snrs.max() - snrs.min()).groupby("score").mean().rename("range of the mean over sizes")


def _compute_differential_percent(values: pd.DataFrame, first: pd.Index, second: pd.Index) -> float:
    """Compute the percentage of genes that differ between two sets of samples by Welch's test."""
    p_values = stats.run_welch_test(values[first], values[second]).p
    return float(100 * np.mean(p_values < _SIGNIFICANCE_LEVEL))


def _summarise_draws(draws: pd.DataFrame) -> pd.DataFrame:
    """Reduce the last column, ``snr``, to its mean and middle 95% for each value of the others."""
    scores = draws.groupby(list(draws.columns[:-1]), sort=False)["snr"]
    interval = {"low": scores.quantile(0.025), "high": scores.quantile(0.975)}
    return pd.DataFrame({"snr": scores.mean(), **interval}).reset_index()
