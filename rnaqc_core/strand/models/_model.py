"""A trained model: its stages, its thresholds, and its file."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rnaqc_core import stored
from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import Codes, mirror_codes
from rnaqc_core.strand._calls import compute_d
from rnaqc_core.strand.features._descriptors import build_descriptor_features, compute_descriptors
from rnaqc_core.strand.features._extract import (
    Features,
    add_fold_features,
    compute_scan_features,
    concatenate_features,
)
from rnaqc_core.strand.features._profile import build_profile
from rnaqc_core.strand.models._classifiers import (
    MixtureOfExperts,
    QuadraticLogistic,
    SupportVectorMachine,
)
from rnaqc_core.typing import Float64Array, PathLike

#: The model designs, which are also the names of the shipped models.
MODELS = ("default", "fast", "paper")
MODEL_DIRECTORY = Path(__file__).parents[1] / "datasets" / "data"
#: The default model folds only if the absolute D of its first stage is at most this.
CASCADE_THRESHOLD = 0.55
#: Increment this whenever a feature changes, because stored weights then no longer apply.
FORMAT_VERSION = 1

_FILE_KIND = "strand model"


@dataclass(frozen=True)
class Stage:
    """The two classifiers of one feature set.

    Attributes
    ----------
    direction, structure
        The classifiers behind D and behind `structured`.
    slope
        The factor from the decision values of `direction` to log odds.
    """

    direction: MixtureOfExperts | SupportVectorMachine
    structure: QuadraticLogistic
    slope: float = 1.0

    def predict(self, features: Features) -> Float64Array:
        """Return alignments x 2: the log odds of the input strand, and `structured`."""
        log_odds = self.slope * self.direction.compute_decisions(features.strands)
        return np.column_stack([log_odds, self.structure.predict_probabilities(features.structure)])


@dataclass(frozen=True, repr=False)
class Model:
    """A trained strand model, from :func:`load_model` or :func:`train`.

    Attributes
    ----------
    name
        The design: ``"default"``, ``"fast"`` or ``"paper"``.
    stages
        The default design has two, the scan and the fold; the others have one.
    min_structured
        The `structured` probability that 95% of real alignments reach. Below it there is no call.
    locus_structured
        The `structured` probability that 1% of shuffled alignments reach. A locus requires it.
    """

    name: str
    stages: tuple[Stage, ...]
    min_structured: float
    locus_structured: float

    def __repr__(self) -> str:
        return f"<strand.Model {self.name!r}>"

    @cached_property
    def is_shipped(self) -> bool:
        """Whether the weights and thresholds equal those of the package's model of this design."""
        if self.name not in MODELS:
            return False
        actual, expected = (
            operator.or_(*pack_model(model)) for model in (self, _load_shipped_model(self.name))
        )
        return all(np.array_equal(actual.get(key, ()), value) for key, value in expected.items())

    def predict(self, alignments: Sequence[Codes]) -> Float64Array:
        """Predict from encoded alignments; :func:`score` prepares them and calls this.

        Parameters
        ----------
        alignments
            Matrices of 2 to 6 rows and 40 to 400 columns, of indices into ``"ACGU-N"``.

        Returns
        -------
        numpy.ndarray
            Alignments x 2: the log odds of the input strand, and the `structured` probability.
        """
        if self.name == "paper":
            (features,) = compute_stage_features(self.name, alignments)
            # One row at a time, so that rounding does not depend on the rest of the batch.
            rows = [self.stages[0].predict(features[row]) for row in np.c_[: len(alignments)]]
        else:
            rows = [self._predict_alignment(codes) for codes in alignments]
        return np.array(rows).reshape(-1, 2)

    def _predict_alignment(self, codes: Codes) -> Float64Array:
        """Run the cascade on one alignment, and fold only if the first stage is not confident."""
        # Computing on the lexicographically smaller strand makes D exactly antisymmetric.
        forward, reverse = codes.tobytes(), mirror_codes(codes).tobytes()
        sign = (forward < reverse) - (forward > reverse)
        codes = mirror_codes(codes) if sign < 0 else codes
        profile = build_profile(codes)
        features = compute_scan_features(codes, profile)
        prediction = self.stages[0].predict(features)
        if len(self.stages) > 1 and not _is_confident(prediction)[0]:
            prediction = self.stages[1].predict(add_fold_features(features, profile))
        prediction[:, 0] *= sign
        return prediction

    def save(self, path: PathLike) -> None:
        """Write the model as a NumPy archive, which ``--model`` and :func:`load_model` read.

        Parameters
        ----------
        path
            The output file, by convention ``.npz``.
        """
        arrays, metadata = pack_model(self)
        stored.save_arrays(path, arrays, kind=_FILE_KIND, version=FORMAT_VERSION, **metadata)


def compute_stage_features(design: str, alignments: Sequence[Codes]) -> list[Features]:
    """Compute the features of prepared alignments for every stage of `design`."""
    if design == "paper":
        return [build_descriptor_features(compute_descriptors(alignments))]
    profiles = [build_profile(codes) for codes in alignments]
    stages = [list(map(compute_scan_features, alignments, profiles, strict=True))]
    if design == "default":
        stages.append(list(map(add_fold_features, stages[0], profiles, strict=True)))
    return [concatenate_features(stage) for stage in stages]


def combine_stage_predictions(predictions: Sequence[Float64Array]) -> Float64Array:
    """Select the first stage's prediction where it is confident, and the last one's elsewhere."""
    return np.where(_is_confident(predictions[0])[:, None], predictions[0], predictions[-1])


def _is_confident(predictions: Float64Array) -> NDArray[np.bool_]:
    """Mark the predictions whose absolute D exceeds `CASCADE_THRESHOLD`."""
    return np.abs(compute_d(predictions[:, 0])) > CASCADE_THRESHOLD


def load_model(model: Model | PathLike = "default") -> Model:
    """Load a shipped model by name, or a trained one from its file.

    Parameters
    ----------
    model
        ``"default"``, ``"fast"``, ``"paper"``, or a file that :meth:`Model.save` wrote. A
        :class:`Model` is returned unchanged.

    Returns
    -------
    Model
        The model.
    """
    if isinstance(model, Model):
        return model
    if model in MODELS:
        return _load_shipped_model(str(model))
    if not Path(model).expanduser().is_file():
        raise InputError(
            f"model must be {', '.join(MODELS)} or a saved model's file, got '{model}'"
        )
    return unpack_model(stored.load_arrays(model, kind=_FILE_KIND, version=FORMAT_VERSION))


@cache
def _load_shipped_model(name: str) -> Model:
    path = MODEL_DIRECTORY / f"{name}.npz"
    contents = stored.load_arrays(path, kind=_FILE_KIND, version=FORMAT_VERSION)
    return unpack_model(contents)


def pack_model(model: Model) -> tuple[dict[str, Any], dict[str, Any]]:
    """Convert a model to the arrays and the metadata of a stored file."""
    arrays = {
        f"{index}.{role}.{field.name}": getattr(classifier, field.name)
        for index, stage in enumerate(model.stages)
        for role, classifier in (("direction", stage.direction), ("structure", stage.structure))
        for field in fields(classifier)
    }
    return arrays, {
        "name": model.name,
        "slopes": [stage.slope for stage in model.stages],
        "thresholds": [model.min_structured, model.locus_structured],
    }


def unpack_model(contents: Mapping[str, Any]) -> Model:
    """Invert :func:`pack_model`."""

    def get_arrays(classifier_type: type, prefix: str) -> list[Any]:
        return [contents[f"{prefix}.{field.name}"] for field in fields(classifier_type)]

    direction_type = SupportVectorMachine if contents["name"] == "paper" else MixtureOfExperts
    stages = tuple(
        Stage(
            direction_type(*get_arrays(direction_type, f"{index}.direction")),
            QuadraticLogistic(*get_arrays(QuadraticLogistic, f"{index}.structure")),
            slope,
        )
        for index, slope in enumerate(contents["slopes"])
    )
    min_structured, locus_structured = contents["thresholds"]
    return Model(contents["name"], stages, min_structured, locus_structured)
