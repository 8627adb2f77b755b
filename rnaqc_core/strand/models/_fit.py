"""Fit the classifiers and their calibration. Scoring never imports this module."""

import numpy as np
import scipy
from numpy.typing import NDArray

from rnaqc_core.strand.features._extract import Features
from rnaqc_core.strand.models._classifiers import (
    SVM_COST,
    SVM_GAMMA,
    MixtureOfExperts,
    QuadraticLogistic,
    SupportVectorMachine,
    build_design_matrix,
    rescale_features,
    standardise_features,
)
from rnaqc_core.typing import Float32Array, Float64Array

_STEP_COUNT, _BATCH_SIZE, _LEARNING_RATE, _MOMENTUM = 800, 128, 0.02, 0.8
_L2_PENALTY = 300.0  # divided by the number of families
_SHARED_VARIANCE = 0.2  # prior variance of the weights common to all types, relative to a type's
_TYPE_LOSS_WEIGHT = 0.5
_PRODUCT_PRIOR_SD = 0.05


def fit_experts(
    sense: Features, types: NDArray[np.intp], weights: Float64Array, *, seed: int
) -> MixtureOfExperts:
    """Learn strand and RNA type jointly by stochastic gradient descent.

    The first strand of `sense` is the true one. `weights` sum to about one for each family, so
    their total is the number of independent examples.
    """
    rng = np.random.default_rng(seed)
    batches = rng.choice(len(types), (_STEP_COUNT, _BATCH_SIZE), p=weights / weights.sum())
    sample = sense.strands[batches[:32].ravel()]
    mean, scale = sample.mean(axis=(0, 1)), sample.std(axis=(0, 1)) + np.float32(1e-3)

    type_count, penalty = int(types.max()) + 1, float(_L2_PENALTY / weights.sum())
    prior_variances = np.square(sense.prior_scales, dtype=np.float32)[:, None]
    type_covariance = np.eye(type_count, dtype=np.float32) + _SHARED_VARIANCE
    slopes, bias = np.zeros((len(mean), type_count), np.float32), np.zeros(type_count, np.float32)
    velocity = np.zeros_like(slopes)
    for step, batch in enumerate(batches):
        inputs = standardise_features(sense.strands[batch], mean, scale).reshape(-1, len(mean))
        scores = (inputs @ slopes + bias).reshape(_BATCH_SIZE, 2, -1)
        errors = _compute_score_gradient(scores, types[batch])
        gradient = prior_variances * (inputs.T @ errors) @ type_covariance + penalty * slopes
        velocity = _MOMENTUM * velocity + gradient
        rate = _LEARNING_RATE * (1 - step / _STEP_COUNT) / (1 + penalty)
        slopes -= rate * velocity
        bias -= 20 * rate * errors.sum(axis=0)
    return MixtureOfExperts(mean, scale, slopes, bias)


def _compute_score_gradient(scores: Float32Array, types: NDArray[np.intp]) -> Float32Array:
    """Differentiate the mean loss with respect to `scores` (alignments x 2 x types).

    The loss is -log P(first strand) - `_TYPE_LOSS_WEIGHT` * log P(type | first strand).
    """
    evidence = np.logaddexp.reduce(scores, axis=2, keepdims=True)
    p_type = np.exp(scores - evidence)
    p_antisense = np.exp(evidence[:, 1] - np.logaddexp(evidence[:, 0], evidence[:, 1]))
    strand_factors = np.stack([_TYPE_LOSS_WEIGHT - p_antisense, p_antisense], axis=1)
    gradient: Float32Array = p_type * strand_factors
    gradient[np.arange(len(types)), 0, types] -= _TYPE_LOSS_WEIGHT
    gradient /= len(types)
    return gradient.reshape(-1, scores.shape[2])


def fit_svm(sense: Features, weights: Float64Array, *, seed: int) -> SupportVectorMachine:
    """Fit the paper's SVM, with a random half of the alignments reverse-complemented.

    The two classes contain different alignments, so the result is slightly asymmetric.
    """
    from sklearn.svm import SVC

    strand_indices = np.random.default_rng(seed).permutation(len(weights)) % 2
    low, high = sense.strands.min(axis=(0, 1)), sense.strands.max(axis=(0, 1))
    inputs = rescale_features(sense.strands[np.arange(len(weights)), strand_indices], low, high)
    svm = SVC(C=SVM_COST, gamma=SVM_GAMMA)
    svm.fit(inputs, 1 - strand_indices, sample_weight=weights / weights.mean())
    return SupportVectorMachine(low, high, svm.support_vectors_, svm.dual_coef_[0], svm.intercept_)


def fit_quadratic_logistic(
    structure: Float64Array, is_real: NDArray[np.bool_], weights: Float64Array
) -> QuadraticLogistic:
    """Fit real against shuffled with equal class weights, without materialising the products."""
    mean = structure.mean(axis=0, dtype=np.float32)
    scale = structure.std(axis=0, dtype=np.float32) + np.float32(1e-3)
    inputs = build_design_matrix(structure, mean, scale).astype(float)
    weights = weights * np.where(is_real, 1, weights[is_real].sum() / weights[~is_real].sum())
    # Products have a narrower prior than the linear terms in row 0.
    prior_sd = np.triu(np.full((inputs.shape[1],) * 2, _PRODUCT_PRIOR_SD))
    prior_sd[0] = 1

    def compute_loss(parameters: Float64Array) -> tuple[float, Float64Array]:
        form = parameters.reshape(prior_sd.shape) * prior_sd
        log_odds = np.einsum("ij,ij->i", inputs @ form, inputs)
        log_loss = weights @ (np.logaddexp(0, log_odds) - is_real * log_odds)
        residuals = weights * (scipy.special.expit(log_odds) - is_real)
        gradient = (inputs.T * residuals) @ inputs * prior_sd
        return log_loss + parameters @ parameters / 2, gradient.ravel() + parameters

    optimum = scipy.optimize.minimize(
        compute_loss, np.zeros(prior_sd.size), jac=True, method="L-BFGS-B", tol=1e-4
    )
    return QuadraticLogistic(mean, scale, optimum.x.reshape(prior_sd.shape) * prior_sd)


def fit_calibration_slope(sense_decisions: Float64Array, weights: Float64Array) -> float:
    """Fit the factor from decision values to log odds (Platt scaling without an intercept)."""
    # Platt's label smoothing keeps the slope finite when a small set has no misclassification.
    smoothing = 1 / (weights.sum() + 2)

    def compute_loss(slope: float) -> float:
        log_odds = slope * sense_decisions
        return float(weights @ (np.logaddexp(0, -log_odds) + smoothing * log_odds))

    return float(scipy.optimize.minimize_scalar(compute_loss, bounds=(0, 100), method="bounded").x)
