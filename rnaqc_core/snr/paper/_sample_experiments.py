"""The paper's experiments on the SNR of samples: Tables 1 and 2, and Figures 5 and 6."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from rnaqc_core.snr._mdqc import mdqc
from rnaqc_core.snr._noise import noise_scores
from rnaqc_core.snr._result import Quality
from rnaqc_core.snr._snagee import polish, score_samples
from rnaqc_core.snr._study import Study
from rnaqc_core.snr.models._reference import Reference
from rnaqc_core.snr.paper._comparisons import Contrast
from rnaqc_core.snr.paper._study_experiments import NOISE_LEVELS


def sample_measures(quality: Quality) -> pd.DataFrame:
    """Tabulate the measures of sample quality that need no probe-level data (Tables 1 and 2).

    Parameters
    ----------
    quality
        The assessment of a study.

    Returns
    -------
    pandas.DataFrame
        Per sample, lowest SNR first: ``snr``, ``noise``, ``rle_median``, ``rle_iqr``, ``distance``,
        and the ``mdqc`` distance of the last three.
    """
    measures = quality.scores[["snr", "noise", "rle_median", "rle_iqr", "distance"]]
    mdqc_distances = mdqc(measures[["rle_median", "rle_iqr", "distance"]])["distance"]
    return measures.assign(mdqc=mdqc_distances).sort_values("snr")


def shared_worst(measures: pd.DataFrame) -> float:
    """Measure how well the SNR agrees with RLE and MDQC on the lowest-quality samples.

    Parameters
    ----------
    measures
        The result of :func:`sample_measures`.

    Returns
    -------
    float
        The fraction of the five lowest SNRs that are among the ten highest by RLE or by MDQC.
    """
    ranks = measures[["rle_iqr", "mdqc"]].rank(ascending=False).min(axis="columns")
    return float((ranks[measures["snr"].nsmallest(5).index] <= 10).mean())


def classification(contrast: Contrast, measures: pd.DataFrame, *, worst: int = 20) -> pd.DataFrame:
    """Measure how confidently the lowest-quality samples are classified (Figure 5).

    A Gaussian naive Bayes classifier gives each sample, left out, the odds of its true class. The
    odds are ranked from 0 (least confident) to 1, so random samples have a mean rank of 0.5.

    Parameters
    ----------
    contrast
        The two classes.
    measures
        The result of :func:`sample_measures` for the contrast's study.
    worst
        The largest number of samples to average over.

    Returns
    -------
    pandas.DataFrame
        Per ``contrast``, ``measure`` and number of lowest-quality ``samples``: their mean ``rank``.
    """
    majority, minority = contrast.majority_samples, contrast.minority_samples
    log_odds = pd.concat(
        [
            _compute_log_odds(contrast.residuals, majority, minority),
            _compute_log_odds(contrast.residuals, minority, majority),
        ]
    )
    ranks = (log_odds.rank() - 0.5) / len(log_odds)
    severities = {
        "low SNR": -measures["snr"],
        "high SNR": measures["snr"],
        "noise": measures["noise"],
        "RLE": measures["rle_iqr"],
        "MDQC": measures["mdqc"],
    }
    rows = []
    for measure, severity in severities.items():
        mean_ranks = ranks[severity[ranks.index].nlargest(worst).index].expanding().mean()
        rows += [(contrast.name, measure, count, rank) for count, rank in enumerate(mean_ranks, 1)]
    return pd.DataFrame(rows, columns=["contrast", "measure", "samples", "rank"])


def summarise_classification(table: pd.DataFrame) -> pd.Series:
    """Average the rank of the five lowest-quality samples over the contrasts.

    Parameters
    ----------
    table
        One or more concatenated results of :func:`classification`.

    Returns
    -------
    pandas.Series
        The mean rank for each measure.
    """
    ranks = table[table["samples"] == 5].groupby("measure", sort=False)["rank"]
    return ranks.mean().rename("mean rank of the worst five")


def lone_outliers(
    contrasts: Sequence[Contrast], reference: Reference, *, most: int = 20
) -> pd.DataFrame:
    """Score minority samples with and without the other samples of their class (Figure 6).

    Parameters
    ----------
    contrasts
        The contrasts.
    reference
        The reference to score against.
    most
        The largest number of minority samples to score per contrast.

    Returns
    -------
    pandas.DataFrame
        Per ``contrast`` and ``sample``: its SNR ``in_study``, and ``alone`` among the majority.
    """
    rows = []
    for contrast in contrasts:
        study_scores = score_samples(contrast.residuals, reference)
        for sample in contrast.minority_samples[:most]:
            subset = contrast.residuals[[*contrast.majority_samples, sample]]
            subset_scores = score_samples(subset, reference)
            rows.append((contrast.name, sample, study_scores[sample], subset_scores[sample]))
    return pd.DataFrame(rows, columns=["contrast", "sample", "in_study", "alone"])


def summarise_lone_outliers(table: pd.DataFrame) -> pd.Series:
    """Compute the fraction of minority samples that score higher without the rest of their class.

    Parameters
    ----------
    table
        The result of :func:`lone_outliers`.

    Returns
    -------
    pandas.Series
        The fraction for each contrast.
    """
    is_higher = (table["alone"] > table["in_study"]).groupby(table["contrast"], sort=False)
    return is_higher.mean().rename("share that scores higher alone")


def noisy_sample(study: Study, reference: Reference, *, samples: int = 4) -> pd.DataFrame:
    """Score one sample at a time as it gets noisier. This experiment is not in the paper.

    Parameters
    ----------
    study
        The study.
    reference
        The reference to score against.
    samples
        The number of samples to test. Those with the SNR nearest to 0 are selected.

    Returns
    -------
    pandas.DataFrame
        Per ``sample`` and level of ``added`` noise, in residual standard deviations: the sample's
        ``snr`` and its ``noise`` score.
    """
    residuals = polish(study.values)
    noise = np.random.default_rng(0).normal(0, np.nanstd(residuals), len(residuals))
    rows = []
    for sample in score_samples(residuals, reference).abs().nsmallest(samples).index:
        for level in NOISE_LEVELS:
            values = residuals.assign(**{sample: residuals[sample] + level * noise})
            scores = score_samples(values, reference)[sample], noise_scores(values)[sample]
            rows.append((sample, level, *scores))
    return pd.DataFrame(rows, columns=["sample", "added", "snr", "noise"])


def _compute_log_odds(
    values: pd.DataFrame, class_samples: pd.Index, other_samples: pd.Index
) -> pd.Series:
    """Compute the leave-one-out naive Bayes log odds that `class_samples` are in their class."""
    values = values.dropna()
    x, y = values[class_samples].to_numpy(), values[other_samples].to_numpy()
    variance_floor = 1e-3 * np.median(values.var(axis="columns"))
    # Column i of the means and variances describes the class without its sample i.
    count = len(class_samples) - 1
    means = (x.sum(axis=1, keepdims=True) - x) / count
    variances = ((x**2).sum(axis=1, keepdims=True) - x**2 - count * means**2) / (count - 1)
    other_means, other_variances = y.mean(axis=1)[:, None], y.var(axis=1, ddof=1)[:, None]
    log_odds = scipy.stats.norm.logpdf(x, means, np.sqrt(variances + variance_floor))
    log_odds -= scipy.stats.norm.logpdf(x, other_means, np.sqrt(other_variances + variance_floor))
    return pd.Series(log_odds.sum(axis=0), index=class_samples)
