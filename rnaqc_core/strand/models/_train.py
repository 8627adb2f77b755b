"""Train, calibrate and cross-validate a model on families of alignments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import stats
from rnaqc_core.errors import InputError
from rnaqc_core.strand._calls import compute_d
from rnaqc_core.strand.features._extract import Features
from rnaqc_core.strand.io._read import AlignmentSource, iter_alignments
from rnaqc_core.strand.models._fit import (
    fit_calibration_slope,
    fit_experts,
    fit_quadratic_logistic,
    fit_svm,
)
from rnaqc_core.strand.models._model import Model, Stage, combine_stage_predictions
from rnaqc_core.strand.models._training_set import TrainingSet, build_training_set
from rnaqc_core.typing import Float64Array

FOLD_COUNT = 5

_CALIBRATION_FOLD_COUNT = 4
_MIN_GROUP_COUNT = 10
_REAL_PASS_RATE = 0.95
_SHUFFLED_LOCUS_RATE = 0.01


def train(
    families: AlignmentSource,
    *,
    model: str = "default",
    groups: Mapping[str, str] | None = None,
    per_family: int = 6,
    seed: int = 0,
    jobs: int | None = None,
) -> Model:
    """Train a model on your own RNA families.

    From each family, small alignments are sampled and realigned on a random strand
    (:func:`sample_alignments`). Each is used as it is, as a simulated window, and shuffled. D and
    the two `structured` thresholds are calibrated on held-out groups.

    Parameters
    ----------
    families
        One alignment for each family, or files of such alignments. They may have any size, and
        their rows read in the RNA's direction. A Stockholm ``#=GF TP`` line, as in Rfam, gives
        each type of RNA separate weights.
    model
        The design: ``"default"``, ``"fast"`` or ``"paper"``.
    groups
        Maps a family's accession (else its id) to its group of related families. By default the
        group is the clan (``#=GF CL``), or the family alone. At least ten groups are needed.
    per_family
        The number of alignments to sample from a small family. That number and the family's
        weight grow with the square root of its size: twofold at 40 rows, and at most tenfold.
    seed
        The seed of the sampling and the fit.
    jobs
        The number of processes; all cores by default. It never changes the result.

    Returns
    -------
    Model
        Pass it to :func:`score`, or store it with :meth:`Model.save`.
    """
    training_set = build_training_set(
        iter_alignments(families),
        design=model,
        groups=groups,
        per_family=per_family,
        seed=seed,
        jobs=jobs,
    )
    return fit_model(training_set, seed=seed)


def fit_model(training_set: TrainingSet, *, seed: int = 0) -> Model:
    """Fit every stage, and calibrate it on its predictions for held-out groups."""
    group_indices, group_names = pd.factorize(training_set.labels["group"], sort=True)
    if len(group_names) < _MIN_GROUP_COUNT:
        raise InputError(
            f"training needs at least {_MIN_GROUP_COUNT} unrelated families, and "
            f"{len(group_names)} gave usable alignments; a few hundred make a useful model"
        )
    folds = group_indices % _CALIBRATION_FOLD_COUNT
    weights, is_real = training_set.compute_weights(), training_set.is_real
    types = pd.factorize(training_set.labels["rna_type"], sort=True)[0]

    def fit_stage(features: Features, mask: NDArray[np.bool_]) -> Stage:
        real_mask = mask & is_real
        return Stage(
            fit_svm(features[real_mask], weights[real_mask], seed=seed)
            if training_set.design == "paper"
            else fit_experts(features[real_mask], types[real_mask], weights[real_mask], seed=seed),
            fit_quadratic_logistic(features.structure[mask], is_real[mask], weights[mask]),
        )

    stages, stage_predictions = [], []
    for features in training_set.stages:
        predictions = np.empty((len(folds), 2))
        for mask in stats.build_training_masks(folds):
            predictions[~mask] = fit_stage(features, mask).predict(features[~mask])
        slope = fit_calibration_slope(predictions[is_real, 0], weights[is_real])
        stage_predictions.append(predictions * [slope, 1])
        stages.append(replace(fit_stage(features, np.ones_like(is_real)), slope=slope))
    structured = combine_stage_predictions(stage_predictions)[:, 1]

    def compute_quantile(mask: NDArray[np.bool_], level: float) -> float:
        return float(
            np.quantile(structured[mask], level, weights=weights[mask], method="inverted_cdf")
        )

    min_structured = compute_quantile(is_real, 1 - _REAL_PASS_RATE)
    locus_structured = max(min_structured, compute_quantile(~is_real, 1 - _SHUFFLED_LOCUS_RATE))
    return Model(training_set.design, tuple(stages), min_structured, locus_structured)


def cross_validate(training_set: TrainingSet, test_set: TrainingSet) -> pd.DataFrame:
    """Score each alignment of `test_set` with a model that was fitted without its group.

    Return `d`, `d_mirror` (D of the reverse complement), `structured`, and `level`: 1 where
    `structured` reaches the model's `min_structured`, 2 at `locus_structured`, else 0.
    """
    results = np.empty((len(test_set.labels), 4))
    training_folds = stats.assign_folds_by_hash(training_set.labels["group"], FOLD_COUNT)
    test_folds = stats.assign_folds_by_hash(test_set.labels["group"], FOLD_COUNT)
    for fold in np.unique(test_folds):
        model = fit_model(training_set[training_folds != fold])
        stages = test_set[test_folds == fold].stages
        log_odds, structured = _predict_from_features(model, stages).T
        mirror_stages = [replace(stage, strands=stage.strands[:, ::-1]) for stage in stages]
        mirror_log_odds = _predict_from_features(model, mirror_stages)[:, 0]
        levels = np.digitize(structured, [model.min_structured, model.locus_structured])
        results[test_folds == fold] = np.column_stack(
            [compute_d(log_odds), compute_d(mirror_log_odds), structured, levels]
        )
    table = pd.DataFrame(results, columns=["d", "d_mirror", "structured", "level"])
    return table.astype({"level": int})


def _predict_from_features(model: Model, stage_features: Sequence[Features]) -> Float64Array:
    """Compute `Model.predict` from the precomputed features of every stage."""
    predictions = map(Stage.predict, model.stages, stage_features, strict=True)
    return combine_stage_predictions(list(predictions))
