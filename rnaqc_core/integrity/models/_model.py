"""The trained model: prediction with an interval, saving and loading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import stored
from rnaqc_core.errors import InputError
from rnaqc_core.integrity.datasets._shipped import DATA_DIRECTORY
from rnaqc_core.integrity.models._curves import KNOTS, Curves
from rnaqc_core.integrity.models._network import Network
from rnaqc_core.integrity.traces._features import FEATURES
from rnaqc_core.typing import Float64Array, PathLike

_SHIPPED_MODELS = ("default", "paper")

_FORMAT: dict[str, Any] = {"kind": "RNA integrity model", "version": 1}


@dataclass(frozen=True, eq=False)
class Model:
    """A trained estimator of the RIN, from `train` or `load_model`.

    Attributes
    ----------
    name
        A description of the model's form and inputs.
    features
        The names of its inputs, in order.
    regressor
        The monotonic curves or the network.
    margin
        The cross-validated half-width of the 90% interval for a lane with a strong signal.
    """

    name: str
    features: tuple[str, ...]
    regressor: Curves | Network = field(repr=False)
    margin: float = 0.0

    def predict(self, features: pd.DataFrame) -> pd.DataFrame:
        """Estimate the RIN from features. Unlike `score`, ignore anomalies and the instrument.

        Parameters
        ----------
        features
            A table from :func:`~rnaqc_core.integrity.features` or `public_lanes`.

        Returns
        -------
        pandas.DataFrame
            The unrounded ``rin`` and its 90% interval, ``rin_low`` to ``rin_high``, all in [1, 10].
        """
        inputs = np.column_stack([features[name].to_numpy(float) for name in self.features])
        rin = self.regressor.predict(inputs).clip(1, 10)
        margin = self.margin * compute_interval_scale(features)
        bounds = {"rin_low": (rin - margin).clip(1, 10), "rin_high": (rin + margin).clip(1, 10)}
        return pd.DataFrame({"rin": rin} | bounds, index=features.index)

    def save(self, path: PathLike) -> None:
        """Write the model as a NumPy archive that `load_model` opens.

        Parameters
        ----------
        path
            The output file, conventionally ending in ``.npz``.
        """
        details: dict[str, Any] = {
            "name": self.name,
            "features": self.features,
            "margin": self.margin,
        }
        stored.save_arrays(path, vars(self.regressor), **(_FORMAT | details))


def compute_interval_scale(features: pd.DataFrame) -> Float64Array:
    """Return the factor on `Model.margin`: 1, rising to 3 as the sample falls below the marker."""
    return np.asarray(1 + 4 * (features["marker_height"].to_numpy(float) - 0.5).clip(0))


def load_model(source: Model | PathLike = "default") -> Model:
    """Load a shipped or saved model.

    Parameters
    ----------
    source
        ``"default"``, ``"paper"`` for the paper's network, or the path of a file from `Model.save`.
        A `Model` is returned unchanged.

    Returns
    -------
    Model
        The model.
    """
    if isinstance(source, Model):
        return source
    if source in _SHIPPED_MODELS:
        return _load_shipped_model(str(source))
    contents = stored.load_arrays(source, **_FORMAT)
    try:
        return _build_model(contents)
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(
            f"{source}: the model is corrupt: its parameters do not match its features"
        ) from error


@cache
def _load_shipped_model(name: str) -> Model:
    return load_model(DATA_DIRECTORY / f"{name}.npz")


def _build_model(contents: Mapping[str, Any]) -> Model:
    """Build a model from an archive's contents; raise ValueError if they are inconsistent."""
    features = tuple(contents["features"])
    regressor: Curves | Network
    if "levels" in contents:
        regressor = Curves(contents["levels"].reshape(len(features), len(KNOTS)))
    else:
        regressor = Network(contents["centre"], contents["scale"], contents["weights"])
    model = Model(str(contents["name"]), features, regressor, float(contents["margin"]))
    test_output = regressor.predict(np.zeros((1, len(features))))
    if not (
        set(features) <= set(FEATURES) and np.isfinite(test_output).all() and model.margin >= 0
    ):
        raise ValueError(model)
    return model
