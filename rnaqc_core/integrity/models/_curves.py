"""A monotonic additive model: one non-decreasing piecewise linear curve per feature.

Its features all decrease as RNA degrades, so the prediction does too, even for sample types that
are absent from the training data. A network has no such guarantee.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from rnaqc_core.typing import Float64Array

#: The features lie in [0, 1]. Knots are denser near zero, where the lower half of the RIN scale is.
KNOTS: Float64Array = np.linspace(0, 1, 11) ** 2

# The loss is linear for errors beyond this many RIN units, because some vendor labels are wrong.
_HUBER_DELTA = 0.3


@dataclass(frozen=True, eq=False)
class Curves:
    """Each feature's contribution at each of the knots, as features by knots."""

    levels: Float64Array

    def predict(self, inputs: Float64Array) -> Float64Array:
        """Return the sum of the curves for each row of inputs."""
        contributions = [np.interp(x, KNOTS, y) for x, y in zip(inputs.T, self.levels, strict=True)]
        return np.asarray(np.sum(contributions, axis=0))


def fit_curves(inputs: Float64Array, target: Float64Array, *, stiffness: float) -> Curves:
    """Fit the curves' increments by non-negative least squares, reweighted to a Huber loss.

    `stiffness` scales a second-difference penalty, which regularises ranges with few lanes.
    """
    lane_count, feature_count = inputs.shape
    basis = ((inputs[..., None] - KNOTS[:-1]) / np.diff(KNOTS)).clip(0, 1)
    design = np.column_stack([np.ones(lane_count), basis.reshape(lane_count, -1)])
    penalty = np.kron(np.eye(feature_count), np.diff(np.eye(len(KNOTS) - 1), axis=0))
    penalty = stiffness * np.column_stack([np.zeros(len(penalty)), penalty])
    weights = np.ones(lane_count)
    for _ in range(12):
        system = np.vstack([weights[:, None] * design, penalty])
        response = np.r_[weights * target, np.zeros(len(penalty))]
        increments = scipy.optimize.nnls(system, response, maxiter=2000)[0]
        weights = np.sqrt(
            _HUBER_DELTA / np.maximum(np.abs(design @ increments - target), _HUBER_DELTA)
        )
    levels = np.pad(increments[1:].reshape(feature_count, -1), ((0, 0), (1, 0))).cumsum(axis=1)
    levels[0] += increments[0]
    return Curves(levels)
