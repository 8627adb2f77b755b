"""Bayesian regression networks: one tanh layer, trained by Rprop, compared by their evidence.

Training minimises ``beta * E_D + alpha * E_W``, the squared error plus weight decay. Between
rounds, alpha and beta are re-estimated from the Hessian's eigenvalues (MacKay 1992; Bishop 1995,
chapter 10). The Hessian is the Gauss-Newton approximation.

The paper's search trains 720 small networks, so all functions are vectorised over a stack of
networks with one topology.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.typing import Float64Array

type FloatArray = NDArray[np.floating]

_ROUND_COUNT = 6
_STEPS_PER_ROUND = 60


@dataclass(frozen=True, eq=False)
class Network:
    """A trained network.

    Attributes
    ----------
    centre, scale
        The mean and standard deviation of each input and, last, of the target.
    weights
        The hidden layer's weights and biases, then the output's. With no hidden units the network
        is a linear model.
    """

    centre: Float64Array
    scale: Float64Array
    weights: Float64Array

    @property
    def hidden_count(self) -> int:
        """The number of hidden units."""
        input_count = len(self.centre) - 1
        return (len(self.weights) - 1) // (input_count + 2)

    def predict(self, inputs: Float64Array) -> Float64Array:
        """Return the output for each row of inputs."""
        z_scores = _append_bias((inputs - self.centre[:-1]) / self.scale[:-1])
        output = _run_forward_pass(self.weights[None], z_scores[None], self.hidden_count)[0][0]
        return np.asarray(output * self.scale[-1] + self.centre[-1], dtype=np.float64)


@dataclass(frozen=True, eq=False)
class NetworkFits:
    """A stack of trained networks, each with its log evidence and final alpha and beta."""

    networks: list[Network]
    log_evidence: Float64Array
    alpha: Float64Array
    beta: Float64Array


def fit_networks(
    inputs: Float64Array,
    target: Float64Array,
    *,
    hidden_count: int,
    training_masks: NDArray[np.bool_],
    feature_masks: NDArray[np.bool_] | None = None,
    seed: int = 0,
) -> NetworkFits:
    """Train one network for each row of `training_masks` (networks by lanes).

    `feature_masks` (networks by inputs) selects each network's inputs. The weights of masked
    inputs decay to zero and do not affect the evidence.
    """
    table = np.column_stack([inputs, target])
    lane_counts = training_masks.sum(axis=1)
    centre = training_masks @ table / lane_counts[:, None]
    deviation = table - centre[:, None]
    scale = np.sqrt((training_masks[..., None] * deviation**2).sum(axis=1) / lane_counts[:, None])
    scale[scale < 1e-9] = 1
    if feature_masks is not None:
        scale[:, :-1][~feature_masks] = np.inf
    z_scores = (deviation / scale[:, None]).astype(np.float32)
    x, y = _append_bias(z_scores[..., :-1]), z_scores[..., -1]
    masks = training_masks.astype(np.float32)

    weight_count = x.shape[-1] if hidden_count == 0 else (x.shape[-1] + 1) * hidden_count + 1
    weights = (
        np.random.default_rng(seed)
        .normal(0, 0.4, (len(training_masks), weight_count))
        .astype(np.float32)
    )
    alpha, beta = np.full(len(training_masks), 0.3), np.full(len(training_masks), 10.0)
    for _ in range(_ROUND_COUNT):
        weights = _run_rprop(weights, x, y, masks, hidden_count, (alpha / beta).astype(np.float32))
        error = (
            0.5 * (masks * (_run_forward_pass(weights, x, hidden_count)[0] - y) ** 2).sum(axis=1)
            + 1e-6
        )
        penalty = 0.5 * (weights**2).sum(axis=1) + 1e-6
        jacobian = _compute_jacobian(weights, x, hidden_count).astype(np.float64) * masks[..., None]
        eigenvalues = np.linalg.eigvalsh(jacobian.swapaxes(1, 2) @ jacobian).clip(0)
        curvature = beta[:, None] * eigenvalues
        # The effective number of parameters: those determined by the data, not the prior.
        gamma = (curvature / (curvature + alpha[:, None])).sum(axis=1).clip(0.1, lane_counts - 1)
        alpha, beta = gamma / (2 * penalty), (lane_counts - gamma) / (2 * error)

    log_evidence = (
        -alpha * penalty
        - beta * error
        - 0.5 * np.log1p(eigenvalues * (beta / alpha)[:, None]).sum(axis=1)
        + 0.5 * lane_counts * np.log(beta / (2 * np.pi * scale[:, -1] ** 2))
        + _compute_log_symmetries(weights, hidden_count)
        + 0.5 * np.log(4 / (gamma * (lane_counts - gamma)))
    )
    networks = list(map(Network, centre, scale, weights.astype(np.float64), strict=True))
    return NetworkFits(networks, log_evidence, alpha, beta / scale[:, -1] ** 2)


def _compute_log_symmetries(weights: FloatArray, hidden_count: int) -> Float64Array:
    """Return the log count of equivalent permutations and sign flips of the hidden units.

    Weight decay makes a redundant unit vanish or duplicate another. Such units are not counted,
    because the evidence would otherwise grow with each added unit.
    """
    if hidden_count == 0:
        return np.zeros(len(weights))
    hidden_weights = weights[:, : -hidden_count - 1].reshape(len(weights), -1, hidden_count)
    directions = hidden_weights / np.linalg.norm(hidden_weights, axis=1, keepdims=True).clip(1e-9)
    duplicate_counts = (np.abs(directions.swapaxes(1, 2) @ directions) > 0.95).sum(axis=1).clip(1)
    is_active = np.abs(weights[:, -hidden_count - 1 : -1]) > 0.02
    distinct_counts = (is_active / duplicate_counts).sum(axis=1)
    return np.array([math.lgamma(count + 1) + count * math.log(2) for count in distinct_counts])


def _run_rprop(
    weights: FloatArray,
    x: FloatArray,
    y: FloatArray,
    masks: FloatArray,
    hidden_count: int,
    decay: FloatArray,
) -> FloatArray:
    """Run one round of Rprop: each weight's step size grows while its gradient keeps its sign."""
    step = np.full_like(weights, 0.02)
    previous_sign = np.zeros_like(weights)
    for _ in range(_STEPS_PER_ROUND):
        sign = np.sign(
            _compute_gradient(weights, x, y, masks, hidden_count) + decay[:, None] * weights
        )
        agreement = sign * previous_sign
        step = np.minimum(step * (1 + 0.2 * (agreement > 0) - 0.5 * (agreement < 0)), 1)
        previous_sign = sign * (agreement >= 0)
        weights = (weights - step * previous_sign).astype(weights.dtype)
    return weights


def _run_forward_pass(
    weights: FloatArray, x: FloatArray, hidden_count: int
) -> tuple[FloatArray, FloatArray]:
    """Return the outputs, and the hidden units' activations."""
    if hidden_count == 0:
        return (x @ weights[..., None])[..., 0], x
    hidden_weights = weights[:, : -hidden_count - 1].reshape(len(weights), -1, hidden_count)
    activations = np.tanh(x @ hidden_weights)
    return (activations @ weights[:, -hidden_count - 1 : -1, None])[..., 0] + weights[
        :, -1:
    ], activations


def _compute_gradient(
    weights: FloatArray, x: FloatArray, y: FloatArray, masks: FloatArray, hidden_count: int
) -> FloatArray:
    """Return the gradient of half the masked squared error, as networks by weights."""
    output, activations = _run_forward_pass(weights, x, hidden_count)
    residual = (masks * (output - y))[:, None]
    output_gradient = (residual @ activations)[:, 0]
    if hidden_count == 0:
        return np.asarray(output_gradient)
    hidden_gradient = (
        (x.swapaxes(1, 2) * residual)
        @ (1 - activations**2)
        * weights[:, None, -hidden_count - 1 : -1]
    )
    return np.hstack(
        [hidden_gradient.reshape(len(weights), -1), output_gradient, residual.sum(axis=2)]
    )


def _compute_jacobian(weights: FloatArray, x: FloatArray, hidden_count: int) -> FloatArray:
    """Return the derivatives of the outputs, as networks by lanes by weights."""
    if hidden_count == 0:
        return x
    activations = _run_forward_pass(weights, x, hidden_count)[1]
    slopes = (1 - activations**2) * weights[:, None, -hidden_count - 1 : -1]
    hidden_jacobian = (x[..., None] * slopes[..., None, :]).reshape(*x.shape[:2], -1)
    return np.concatenate([hidden_jacobian, _append_bias(activations)], axis=-1)


def _append_bias(values: FloatArray) -> FloatArray:
    return np.concatenate([values, np.ones((*values.shape[:-1], 1), values.dtype)], axis=-1)
