"""The three classifiers, as frozen arrays that predict with NumPy alone; `_fit` creates them.

The field names are the array names in stored models.
"""

from dataclasses import dataclass

import numpy as np

from rnaqc_core.typing import Float32Array, Float64Array

SVM_COST, SVM_GAMMA = 128.0, 0.5

_MAX_Z_SCORE = 4.0  # clipping keeps one outlying feature from producing an extreme score


@dataclass(frozen=True)
class MixtureOfExperts:
    """One linear score for each type of RNA, applied to each strand.

    A strand's evidence is the log-sum-exp of its scores, and the log odds are the difference
    between the two strands' evidence. The model can thus use C and D boxes for a snoRNA and a
    terminator for a bacterial RNA, and it is antisymmetric by construction.

    Attributes
    ----------
    mean, scale
        The standardisation of each feature.
    weights, bias
        The coefficients (features x types) and the intercept of each type.
    """

    mean: Float32Array
    scale: Float32Array
    weights: Float32Array
    bias: Float32Array

    def compute_decisions(self, strands: Float32Array) -> Float64Array:
        """Compute the uncalibrated log odds that the RNA lies on the first strand."""
        scores = standardise_features(strands, self.mean, self.scale) @ self.weights + self.bias
        evidence: Float64Array = np.logaddexp.reduce(scores.astype(float), axis=2)
        return evidence[:, 0] - evidence[:, 1]


@dataclass(frozen=True)
class SupportVectorMachine:
    """RNAstrand's classifier: an RBF support vector machine on inputs scaled to [-1, 1].

    Attributes
    ----------
    low, high
        The training range of each feature.
    vectors, weights, bias
        The support vectors, their dual coefficients, and the intercept.
    """

    low: Float32Array
    high: Float32Array
    vectors: Float64Array
    weights: Float64Array
    bias: Float64Array

    def compute_decisions(self, strands: Float32Array) -> Float64Array:
        """Compute the decision values from the first strand's features only, as published."""
        inputs = rescale_features(strands[:, 0], self.low, self.high)
        norms = np.square(inputs).sum(axis=1)[:, None] + np.square(self.vectors).sum(axis=1)
        kernel = np.exp(SVM_GAMMA * (2 * inputs @ self.vectors.T - norms))
        decisions: Float64Array = kernel @ self.weights + self.bias
        return decisions


@dataclass(frozen=True)
class QuadraticLogistic:
    """Logistic regression on the measures of stability and their pairwise products.

    Attributes
    ----------
    mean, scale
        The standardisation of each feature.
    form
        The upper-triangular matrix of the quadratic form; row 0 holds the linear terms.
    """

    mean: Float32Array
    scale: Float32Array
    form: Float64Array

    def predict_probabilities(self, structure: Float64Array) -> Float64Array:
        """Predict the probability that an alignment is real, not shuffled, at even prior odds."""
        inputs = build_design_matrix(structure, self.mean, self.scale)
        log_odds: Float64Array = ((inputs @ self.form) * inputs).sum(axis=1)
        return 0.5 + 0.5 * np.tanh(log_odds / 2)


def standardise_features(
    values: Float32Array, mean: Float32Array, scale: Float32Array
) -> Float32Array:
    """Convert `values` to z-scores, clipped at `_MAX_Z_SCORE`."""
    z_scores: Float32Array = (values - mean) / scale
    return z_scores.clip(-_MAX_Z_SCORE, _MAX_Z_SCORE, out=z_scores)


def rescale_features(values: Float32Array, low: Float32Array, high: Float32Array) -> Float64Array:
    """Map [`low`, `high`] linearly to [-1, 1], and clip values outside it."""
    fractions = (values - low).astype(float) / np.maximum(high - low, 1e-9)
    inputs: Float64Array = np.clip(2 * fractions - 1, -1, 1)
    return inputs


def build_design_matrix(
    structure: Float64Array, mean: Float32Array, scale: Float32Array
) -> Float32Array:
    """Standardise `structure`, and prepend a column of ones."""
    inputs = np.ones((len(structure), len(mean) + 1), dtype=np.float32)
    inputs[:, 1:] = standardise_features(structure.astype(np.float32), mean, scale)
    return inputs
