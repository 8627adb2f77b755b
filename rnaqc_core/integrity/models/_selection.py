"""The paper's model search: features by mutual information, then a topology by evidence."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rnaqc_core import stats
from rnaqc_core.integrity.models._network import fit_networks
from rnaqc_core.typing import Float64Array

# Multiples of Silverman's bandwidth. His rule assumes unimodal data; the features are clustered.
_BANDWIDTH_FACTORS = (0.15, 0.3, 0.6)
#: Mutual information is quadratic in the lane count, so larger tables are subsampled to this.
MAX_LANES = 1500


def mutual_information(features: pd.DataFrame, rin: ArrayLike) -> float:
    """Estimate the mutual information between features and the integrity category.

    The densities are leave-one-out Gaussian kernel estimates, so a feature gains nothing by merely
    identifying lanes. Tables of more than 1,500 lanes are subsampled.

    Parameters
    ----------
    features
        Lanes by features.
    rin
        Each lane's label, which is rounded to a category.

    Returns
    -------
    float
        The mutual information as a fraction of the categories' entropy, in [0, 1].
    """
    values, indicators = _prepare_inputs(features, rin)
    return _estimate_relative_information(
        sum(map(_compute_squared_distances, values.T), np.zeros(1)), values.shape[1], indicators
    )


def select_features(features: pd.DataFrame, rin: ArrayLike, *, count: int = 8) -> pd.DataFrame:
    """Rank features by forward selection on `mutual_information`.

    Parameters
    ----------
    features
        Lanes by candidate features.
    rin
        Each lane's label, which is rounded to a category.
    count
        The maximum number of features to select.

    Returns
    -------
    pandas.DataFrame
        Indexed by step: the ``feature``, the relative mutual information of all selected features
        (``combined``) and of this one (``alone``), and its ``rank_alone`` among all candidates.
    """
    values, indicators = _prepare_inputs(features, rin)
    candidates = dict(zip(features.columns, values.T, strict=True))
    distances: Float64Array = np.zeros(1)
    steps = []
    for step in range(1, min(count, len(candidates)) + 1):
        information = pd.Series(
            {
                name: _estimate_relative_information(
                    distances + _compute_squared_distances(column), step, indicators
                )
                for name, column in candidates.items()
            }
        )
        if step == 1:
            single_information = information
            ranks = information.rank(ascending=False, method="min").astype(int)
        best_feature = str(information.idxmax())
        distances = distances + _compute_squared_distances(candidates.pop(best_feature))
        steps.append(
            (
                step,
                best_feature,
                information[best_feature],
                single_information[best_feature],
                ranks[best_feature],
            )
        )
    columns = ["step", "feature", "combined", "alone", "rank_alone"]
    return pd.DataFrame(steps, columns=columns).set_index("step")


def compare_topologies(
    features: pd.DataFrame,
    rin: ArrayLike,
    *,
    sizes: Sequence[int] | None = None,
    hidden: Iterable[int] = range(9),
    folds: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """Cross-validate networks on the first 1, 2, ... features, with 0 to 8 hidden units.

    Parameters
    ----------
    features, rin
        Lanes by features, the best feature first, and each lane's label.
    sizes, hidden
        The numbers of features and of hidden units to try. By default, all feature counts.
    folds, seed
        The number of folds, and the seed for the folds and initial weights. Folds are random, as
        in the paper. Lanes of one chip are correlated, so the error is lower than on a new
        laboratory's lanes.

    Returns
    -------
    pandas.DataFrame
        ``features``, ``hidden``, the mean ``log_evidence`` over the folds, and the ``mse``.
    """
    inputs, target = features.to_numpy(float), np.asarray(rin, dtype=float)
    feature_counts = np.array(sizes or range(1, inputs.shape[1] + 1))
    fold_masks = stats.build_training_masks(stats.assign_folds(len(target), folds, seed=seed))
    training_masks = np.tile(fold_masks, (len(feature_counts), 1))
    feature_masks = np.repeat(
        np.arange(inputs.shape[1]) < feature_counts[:, None], len(fold_masks), axis=0
    )
    tables = []
    for hidden_count in hidden:
        fits = fit_networks(
            inputs,
            target,
            hidden_count=hidden_count,
            training_masks=training_masks,
            feature_masks=feature_masks,
            seed=seed,
        )
        predictions = np.array([network.predict(inputs) for network in fits.networks]).clip(1, 10)
        squared_errors = (
            (~training_masks * (predictions - target) ** 2)
            .reshape(len(feature_counts), -1)
            .sum(axis=1)
        )
        evidence = fits.log_evidence.reshape(-1, len(fold_masks)).mean(axis=1)
        scores = {"log_evidence": evidence, "mse": squared_errors / len(target)}
        tables.append(pd.DataFrame({"features": feature_counts, "hidden": hidden_count} | scores))
    return pd.concat(tables).sort_values(["features", "hidden"], ignore_index=True)


def _prepare_inputs(features: pd.DataFrame, rin: ArrayLike) -> tuple[Float64Array, Float64Array]:
    """Subsample the lanes, standardise the features, and one-hot encode the categories."""
    row_indices = np.random.default_rng(0).permutation(len(features))[:MAX_LANES]
    values = features.to_numpy(float)[row_indices]
    categories = np.floor(np.asarray(rin, dtype=float)[row_indices] + 0.5)
    z_scores = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-9)
    return z_scores, (categories[:, None] == np.unique(categories)).astype(float)


def _compute_squared_distances(column: Float64Array) -> Float64Array:
    return (column[:, None] - column) ** 2


def _estimate_relative_information(
    distances: Float64Array, dimension_count: int, indicators: Float64Array
) -> float:
    """Return 1 - H(category | features) / H(category), at the best of the bandwidths."""
    lane_count, prior = len(indicators), indicators.mean(axis=0)
    entropy = float(-prior @ np.log(prior))
    bandwidth = (4 / (dimension_count + 2) / lane_count) ** (1 / (dimension_count + 4))
    conditional_entropies = []
    for factor in _BANDWIDTH_FACTORS:
        kernel = np.exp(np.maximum(distances * (-0.5 / (factor * bandwidth) ** 2), -50))
        np.fill_diagonal(kernel, 0)
        # The posterior of a lane without neighbours falls back to the prior.
        density = kernel @ indicators + 0.01 * prior
        posterior = (density * indicators).sum(axis=1) / density.sum(axis=1)
        conditional_entropies.append(float(-np.log(posterior).mean()))
    return max(1 - min(conditional_entropies) / entropy, 0.0) if entropy > 0 else 0.0
