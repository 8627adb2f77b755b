"""Select and train a model on labelled lanes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rnaqc_core import stats
from rnaqc_core.errors import InputError, check_choice, format_items
from rnaqc_core.integrity._chips import BIOANALYZER, Chip
from rnaqc_core.integrity._score import features as compute_feature_table
from rnaqc_core.integrity.models._curves import fit_curves
from rnaqc_core.integrity.models._model import Model, compute_interval_scale
from rnaqc_core.integrity.models._network import fit_networks
from rnaqc_core.integrity.models._selection import compare_topologies, select_features
from rnaqc_core.integrity.traces._features import FEATURES
from rnaqc_core.typing import Float64Array

Method = Literal["best", "paper", "search"]

#: The inputs of the paper's final network.
PAPER_FEATURES = ("total_rna_ratio", "band_height_28s", "area_fast", "marker_height")
#: The number of hidden units in the paper's final network.
PAPER_HIDDEN_COUNT = 5
#: The smallest training set.
MIN_LANES = 30


class _Design(NamedTuple):
    """Hyperparameters: a network of `hidden_count` units or, if None, curves of `stiffness`."""

    features: tuple[str, ...]
    hidden_count: int | None = None
    stiffness: float = 0


_PAPER_DESIGN = _Design(PAPER_FEATURES, PAPER_HIDDEN_COUNT)
_CURVE_DESIGNS = [
    _Design(features, stiffness=stiffness)
    for features in [
        ("rrna_to_fast",),
        ("rrna_to_fast", "band_contrast"),
        ("rrna_to_fast", "total_rna_ratio", "band_height_28s"),
    ]
    for stiffness in (1, 3, 10)
]
_RESTART_COUNT = 3
_MAX_FOLDS = 10


def train(
    lanes: Chip | Iterable[Chip] | pd.DataFrame,
    labels: Mapping[str, float] | pd.Series | ArrayLike | None = None,
    *,
    method: Method = "best",
    group: str = "file",
    seed: int = 0,
) -> Model:
    """Train an estimator on a laboratory's own labelled traces.

    Parameters
    ----------
    lanes
        Chips from `read`, or their table from `features`. Lanes with a critical anomaly or no
        label are excluded; at least 30 must remain.
    labels
        Integrity from 1 to 10, by sample name or one for each lane. The default is the vendor's
        RIN, which only Bioanalyzer lanes have.
    method
        ``"best"`` cross-validates nine sums of rising curves and the paper's network, and keeps
        the one with the least absolute error. ``"paper"`` is the paper's final network: its four
        features and five hidden units. ``"search"`` is the paper's full procedure: features by
        mutual information, then their number and the hidden units by evidence over 10 folds.
    group
        The column whose groups are left out in turn, to select the model and its interval.
        With fewer than three groups, lanes are assigned to folds at random.
    seed
        The seed for the folds and the networks' initial weights.

    Returns
    -------
    Model
        The selected model, fitted to all usable lanes.
    """
    check_choice("method", method, get_args(Method))
    table, rin = select_labelled_lanes(lanes, labels)
    check_choice("group", group, list(table.columns))
    fold_masks = _build_fold_masks(table[group], seed)
    if method == "search":
        designs = [_search_design(table, rin, seed)]
    else:
        designs = [*_CURVE_DESIGNS, _PAPER_DESIGN] if method == "best" else [_PAPER_DESIGN]

    masks = np.vstack([fold_masks, np.ones(len(rin), dtype=bool)])
    trials = []
    for design in designs:
        *fold_models, final_model = _fit_design(design, table, rin, masks, seed)
        errors = np.empty(len(rin))
        for model, mask in zip(fold_models, fold_masks, strict=True):
            errors[~mask] = np.abs(model.predict(table[~mask])["rin"] - rin[~mask])
        trials.append((errors, final_model))
    errors, model = min(trials, key=lambda trial: trial[0].mean())
    # The conformal 90% quantile, which assumes that a new lane's error is exchangeable with these.
    margin = np.sort(errors / compute_interval_scale(table))[math.ceil(0.9 * (len(errors) + 1)) - 1]
    return replace(model, margin=float(margin))


def select_labelled_lanes(
    lanes: Chip | Iterable[Chip] | pd.DataFrame,
    labels: Mapping[str, float] | pd.Series | ArrayLike | None,
) -> tuple[pd.DataFrame, Float64Array]:
    """Return the feature table and the labels of the lanes that are usable for training."""
    table = lanes if isinstance(lanes, pd.DataFrame) else compute_feature_table(lanes)
    if missing_columns := [name for name in ("withheld", *FEATURES) if name not in table]:
        raise InputError(
            "expected a table from integrity.features; missing columns: "
            f"{format_items(missing_columns)}"
        )
    if labels is None:
        rin = table["vendor_rin"].to_numpy(float)
    elif isinstance(labels, Mapping) or (
        isinstance(labels, pd.Series) and not labels.index.equals(table.index)
    ):
        if unknown_samples := set(labels.keys()) - set(table["sample"]):
            raise InputError(
                "labels contains samples that no lane has: "
                f"{format_items(sorted(map(str, unknown_samples)))}"
            )
        rin = table["sample"].map(dict(labels.items())).to_numpy(float)
    else:
        rin = np.asarray(labels, dtype=float)
    if rin.shape != (len(table),):
        raise InputError(
            f"expected one label per lane, got {rin.size} labels for {len(table)} lanes"
        )
    if (invalid_labels := rin[(rin < 1) | (rin > 10)]).size:
        raise InputError(f"labels must be in [1, 10], got {invalid_labels[0]:g}")
    is_usable = np.isfinite(rin) & (table["withheld"] == "") & (table["instrument"] == BIOANALYZER)
    if is_usable.sum() < MIN_LANES:
        raise InputError(
            f"training needs {MIN_LANES} labelled Bioanalyzer lanes that have a trace and no "
            f"critical anomaly, got {is_usable.sum()} among {len(table)} lanes"
        )
    return table[is_usable], rin[is_usable]


def _build_fold_masks(groups: pd.Series, seed: int) -> NDArray[np.bool_]:
    """Return training masks that hold out entire groups, or random folds for under 3 groups."""
    codes = pd.factorize(groups, sort=True, use_na_sentinel=False)[0]
    if codes.max() < 2:
        return stats.build_training_masks(stats.assign_folds(len(groups), _MAX_FOLDS, seed=seed))
    return stats.build_training_masks(codes % _MAX_FOLDS)


def _search_design(table: pd.DataFrame, rin: Float64Array, seed: int) -> _Design:
    """Run the paper's search: rank the features, then take the topology of highest evidence."""
    ranked_features = select_features(table[list(FEATURES)], rin)["feature"].tolist()
    topologies = compare_topologies(table[ranked_features], rin, seed=seed)
    best_index = int(topologies["log_evidence"].argmax())
    feature_count, hidden_count = topologies[["features", "hidden"]].iloc[best_index].tolist()
    return _Design(tuple(ranked_features[:feature_count]), hidden_count)


def _fit_design(
    design: _Design,
    table: pd.DataFrame,
    rin: Float64Array,
    training_masks: NDArray[np.bool_],
    seed: int,
) -> list[Model]:
    """Fit `design` once per training mask; a network keeps the restart of highest evidence."""
    features, hidden_count, stiffness = design
    inputs = table[list(features)].to_numpy(float)
    if hidden_count is None:
        name = f"rising curves of {', '.join(features)}"
        regressors = (
            fit_curves(inputs[mask], rin[mask], stiffness=stiffness) for mask in training_masks
        )
        return [Model(name, features, curves) for curves in regressors]
    restart_masks = np.repeat(training_masks, _RESTART_COUNT, axis=0)
    fits = fit_networks(
        inputs, rin, hidden_count=hidden_count, training_masks=restart_masks, seed=seed
    )
    best_restarts = fits.log_evidence.reshape(-1, _RESTART_COUNT).argmax(axis=1)
    name = f"network of {hidden_count} hidden units on {', '.join(features)}"
    return [
        Model(name, features, fits.networks[mask_index * _RESTART_COUNT + restart])
        for mask_index, restart in enumerate(best_restarts)
    ]
