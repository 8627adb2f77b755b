"""The default model: a robust Bayesian regression on the tested genes' margins of success."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd
import scipy

from rnaqc_core.typing import Float64Array
from rnaqc_core.validation._success import MARGIN_SCALE, OFFSET_PREFIX, shrink_change
from rnaqc_core.validation._variables import Columns, Success
from rnaqc_core.validation.models._base import GeneEstimator

# The priors were chosen on the Illumina arrays of MAQC, and on no other platform.
_SLOPE_PRECISION = 20.0  # a slope's prior has the weight of this many genes
_OFFSET_PRECISION = 10.0
_SPARSE_PRECISION = 200.0  # for `confirmed`, unless the evidence for a slope is strong
_SATURATED_MARGIN = 1.5  # the margin of about p = 0.00001
_PRIOR_SD = 0.5  # of the margins
_PRIOR_DF = 2.0  # the weight of _PRIOR_SD, in genes
# Heavy tails, because a probe and a qPCR assay sometimes measure different transcripts.
_ERROR_DF = 3.0
_ITERATION_COUNT = 6
_INTERVAL_LEVEL = 0.9
_BOUNDED_MEAN_SQUARE = 0.7  # of 2 tanh(z / 2), for a standard normal z

_TRANSFORMS: dict[str, Callable[[Float64Array], Float64Array]] = {
    "present_calls": lambda calls: calls,
    "unique_probe": lambda is_unique: is_unique,
    "correlation": lambda r: np.arctanh(np.clip(r, -0.9999, 0.9999)),
    "series_hits": lambda hits: hits,
    "cross_hits": lambda hits: hits,
    "mean_signal": np.log2,
    "lowest_level": lambda level: level,
    "p_value": lambda p: np.log1p(-np.log(np.maximum(p, 1e-30))),
    "largest_change": lambda change: np.arcsinh(change / 0.25),
}
# Either extreme of these can cause failure: background or saturation, and a change that is too
# small to detect or too large to match.
_QUADRATIC_TERMS = ("mean_signal", "largest_change")


class MarginModel(GeneEstimator):
    """Predict success from each tested gene's margin, with its fold change as the prior.

    A label keeps one bit of a qPCR experiment. The margin (see :func:`tabulate`) is the gene's
    distance from the threshold, so ten genes are informative even when all of them passed.

    The prior is that qPCR repeats the measured fold change, shrunk for noise. A linear regression
    with Student-t errors learns how the margins depart from that, given the paper's input
    variables, the fold change, the p-value, the lowest group's level and any offset between the
    assays. A gene's probability is the predictive mass above zero. Its interval spans the middle
    90% of the regression's posterior.

    Parameters
    ----------
    success
        The label that :func:`tabulate` was called with.

    Attributes
    ----------
    term_names_ : list of str
        The columns of the design matrix.
    coefficients_ : numpy.ndarray
        The posterior mean of each term's weight.
    covariance_, interval_covariance_ : numpy.ndarray
        The posterior covariance of the weights, and the wider one that the intervals use.
    spread_ : float
        The scale of the margins around the regression.
    departure_variance_ : float
        The variance of the margins around the prior.
    scaling_ : dict of str to tuple
        The mean and standard deviation of each transformed variable among the tested genes.
    change_factor_ : float
        The share of a fold change that the prior keeps, in [0, 1].
    median_threshold_ : float
        The median log2 change that qPCR had to reach.
    t_quantile_ : float
        The half-width of an interval, in standard errors.
    """

    def __init__(self, success: Success = "confirmed") -> None:
        self.success = success

    def fit(self, genes: Columns) -> Self:
        """Fit the regression by iteratively reweighted least squares.

        Parameters
        ----------
        genes
            The tested genes' rows of the table that :func:`tabulate` returns.

        Returns
        -------
        MarginModel
            This model, fitted.
        """
        self.scaling_ = _compute_scaling(genes)
        thresholds = np.asarray(genes["bar"])
        thresholds = thresholds[~np.isnan(thresholds)]
        self.median_threshold_ = (
            max(float(np.median(thresholds)), 0.02) if thresholds.size else MARGIN_SCALE
        )
        self.change_factor_ = _estimate_change_factor(genes)

        self.term_names_, design = self._build_design(genes)
        prior_margins, noise = self._compute_prior(genes)
        margins = np.asarray(genes["margin"])
        departures = margins - prior_margins
        is_offset = np.isin(self.term_names_, _list_offset_columns(genes))
        precision = np.where(is_offset, _OFFSET_PRECISION, _SLOPE_PRECISION)
        precision[0] = 1.0  # a weak prior for the intercept
        df, prior_squares = len(margins) + _PRIOR_DF, _PRIOR_DF * _PRIOR_SD**2
        variance = self.departure_variance_ = (len(margins) * departures.var() + prior_squares) / df
        if self.success == "confirmed":
            # qPCR's p-values saturate, so a clear pass that falls short of the prior is ignored.
            is_saturated = margins > _SATURATED_MARGIN
            departures = np.where(is_saturated, np.maximum(departures, 0), departures)
        robust_weights = reliability = 1 / (1 + noise / self.departure_variance_)
        for _ in range(_ITERATION_COUNT):
            covariance = np.linalg.inv((design.T * robust_weights) @ design + np.diag(precision))
            coefficients = covariance @ design.T @ (robust_weights * departures)
            squares = (departures - design @ coefficients) ** 2
            variance = (robust_weights @ squares + precision @ coefficients**2 + prior_squares) / df
            robust_weights = (
                reliability * (_ERROR_DF + 1) / (_ERROR_DF + reliability * squares / variance)
            )
            if self.success == "confirmed":
                # Fold change is hard to beat here, so slopes get a narrow prior with heavy tails.
                support = 2 - precision * np.diag(covariance)
                precision[1:] = (support / (1 / _SPARSE_PRECISION + coefficients**2 / variance))[1:]

        self.spread_ = float(np.sqrt(variance))
        self.coefficients_, self.covariance_ = coefficients, covariance * variance
        # Reweighting and a narrow prior understate the uncertainty. The intervals therefore use the
        # broad prior, and the variance of the t errors in place of their squared scale.
        broad_prior = np.diag(np.minimum(precision, _SLOPE_PRECISION))
        error_variance = variance * _ERROR_DF / (_ERROR_DF - 2)
        self.interval_covariance_ = (
            np.linalg.inv((design.T * robust_weights) @ design + broad_prior) * error_variance
        )
        self.t_quantile_ = scipy.special.stdtrit(df, 0.5 + _INTERVAL_LEVEL / 2)
        return self

    @property
    def weights_(self) -> pd.DataFrame:
        """Each term's fitted ``weight`` and its ``standard_error``.

        A weight is the change in margin per standard deviation among the tested genes or, for an
        offset, its size in log2 units.
        """
        self._check_fitted()
        standard_errors = np.sqrt(np.diag(self.interval_covariance_))
        return pd.DataFrame(
            {"weight": self.coefficients_, "standard_error": standard_errors},
            index=pd.Index(self.term_names_, name="term"),
        ).rename(index={"p_value": "significance"})  # its term rises as the p-value falls

    def predict(self, genes: pd.DataFrame) -> pd.DataFrame:
        """Predict each gene's probability of success, with an interval.

        Parameters
        ----------
        genes
            Rows of the table that :func:`tabulate` returns.

        Returns
        -------
        pandas.DataFrame
            By gene: the ``probability``, and the ``lower`` and ``upper`` ends of its 90% interval.
        """
        design, margins, scales = self._predict_margins(genes)
        standard_errors = np.sqrt(((design @ self.interval_covariance_) * design).sum(axis=1))
        quantiles = {"probability": 0.0, "lower": -self.t_quantile_, "upper": self.t_quantile_}
        columns = {
            name: scipy.special.stdtr(_ERROR_DF, (margins + quantile * standard_errors) / scales)
            for name, quantile in quantiles.items()
        }
        return pd.DataFrame(columns, index=genes.index)

    def probability(self, genes: Columns) -> Float64Array:
        """Predict each gene's probability of success, without an interval.

        Parameters
        ----------
        genes
            Rows of the table that :func:`tabulate` returns, or its columns as arrays.

        Returns
        -------
        numpy.ndarray
            The probabilities, in the order of the rows.
        """
        _, margins, scales = self._predict_margins(genes)
        return np.asarray(scipy.special.stdtr(_ERROR_DF, margins / scales))

    def _predict_margins(self, genes: Columns) -> tuple[Float64Array, Float64Array, Float64Array]:
        """Return the design matrix, and the location and scale of each predicted margin."""
        self._check_fitted()
        _, design = self._build_design(genes)
        prior_margins, noise = self._compute_prior(genes)
        fit_variance = ((design @ self.covariance_) * design).sum(axis=1)
        scales = np.sqrt(self.spread_**2 * (1 + noise / self.departure_variance_) + fit_variance)
        return design, prior_margins + design @ self.coefficients_, scales

    def _build_design(self, genes: Columns) -> tuple[list[str], Float64Array]:
        """Return the term names, and the design matrix of genes by terms."""
        terms = {"intercept": np.ones(len(genes["bar"]))}
        for name, (mean, sd) in self.scaling_.items():
            # Bounded, so that a gene unlike all the tested ones is not extrapolated to certainty.
            values = 2 * np.tanh((_transform_variable(genes, name) - mean) / sd / 2)
            terms[name] = np.where(np.isnan(values), 0, values)
        terms |= {
            f"{name}²": terms[name] ** 2 - _BOUNDED_MEAN_SQUARE
            for name in _QUADRATIC_TERMS
            if name in terms
        }
        terms |= {name: np.asarray(genes[name]) for name in _list_offset_columns(genes)}
        return list(terms), np.array(list(terms.values())).T

    def _compute_prior(self, genes: Columns) -> tuple[Float64Array, Float64Array]:
        """Return the margins if qPCR repeated the fold changes, and their measurement variance."""
        changes = self.change_factor_ * np.asarray(genes["expected_change"])
        # The change that qPCR needs for significance is unknown for an untested gene.
        is_estimated = self.success == "confirmed"
        thresholds = self.median_threshold_ if is_estimated else np.asarray(genes["bar"])
        scale = self.median_threshold_ if is_estimated else MARGIN_SCALE
        margins = np.arcsinh(changes / scale) - np.arcsinh(thresholds / scale)
        return margins, np.asarray(genes["standard_error"]) ** 2 / (scale**2 + changes**2)


def _compute_scaling(genes: Columns) -> dict[str, tuple[float, float]]:
    """Return the mean and standard deviation of each transformed variable that is not constant."""
    scaling: dict[str, tuple[float, float]] = {}
    for name in _TRANSFORMS:
        values = _transform_variable(genes, name) if name in genes else np.empty(0)
        values = values[np.isfinite(values)]
        if values.size and (sd := values.std()) > 1e-9:
            scaling[name] = (values.mean(), sd)
    return scaling


def _estimate_change_factor(genes: Columns) -> float:
    """Estimate the share of a fold change that the prior keeps: 1 if qPCR finds half or more.

    Without it, a large change would keep a high probability after every tested gene had failed.
    """
    changes = np.asarray(genes["log2_fold_change"])
    expected_changes = shrink_change(changes, np.asarray(genes["standard_error"]))
    qpcr_changes = np.nan_to_num(np.sign(changes) * np.asarray(genes["qpcr_log2_fold_change"]))
    weights = 1 / (MARGIN_SCALE + expected_changes)
    qpcr_total = weights @ np.clip(qpcr_changes, -2 * expected_changes, 2 * expected_changes)
    # The constant makes the factor 1 when no tested gene was expected to change.
    return float(np.clip((2 * qpcr_total + 0.05) / (weights @ expected_changes + 0.05), 0, 1))


def _transform_variable(genes: Columns, name: str) -> Float64Array:
    return np.asarray(_TRANSFORMS[name](np.asarray(genes[name], dtype=float)))


def _list_offset_columns(genes: Columns) -> list[str]:
    return [name for name in map(str, genes) if name.startswith(OFFSET_PREFIX)]
