"""The features of an array design, and matching other files to them by identity."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rnaqc_core.errors import InputError
from rnaqc_core.mirna.io._scanner_file import ScannerFile

_IDENTITY_ROLES = ("number", "row", "col", "probe", "mirna")


@dataclass(frozen=True)
class Layout:
    """The features of a study's first file, in the order that every table will have."""

    file: ScannerFile
    features: pd.DataFrame
    #: The row index in `file` of each feature.
    rows: NDArray[np.intp]

    @classmethod
    def from_file(cls, file: ScannerFile) -> Layout:
        """Build the layout of `file`, ordered by feature position rather than by row."""
        features = _extract_features(file)
        position_keys = next(
            (keys for keys in (["number"], ["row", "col"]) if {*keys} <= {*features}), []
        )
        features = features.sort_values(position_keys, kind="stable")
        is_gene_view = "probe" not in features and not file.header
        unique_keys = position_keys or (["mirna"] if is_gene_view else [])
        if unique_keys and (is_duplicate := features.duplicated(unique_keys)).any():
            duplicate = features.loc[is_duplicate, unique_keys].iloc[0]
            label = ", ".join(f"{file.sources[key]} {duplicate[key]}" for key in unique_keys)
            raise InputError(f"{file.path}: {label} is listed twice")
        if (is_unnamed := features["mirna"] == "").any():
            features.loc[is_unnamed, "mirna"] = features.get("probe", "")
        return cls(file, features.reset_index(drop=True), features.index.to_numpy())

    def match_rows(self, file: ScannerFile) -> tuple[NDArray[np.intp], bool]:
        """Return each feature's row index in `file`, and whether its gene names differ."""
        if _select_identity_columns(file).equals(_select_identity_columns(self.file)):
            return self.rows, False
        features, other = self.features, Layout.from_file(file)
        if ("probe" in features) != ("probe" in other.features):
            raise InputError(
                f"{file.path}: only one of this file and {self.file.path.name} lists probes; "
                "use Feature Extraction files or GeneView files, not a mix"
            )
        keys = [key for key in _IDENTITY_ROLES[:3] if key in features and key in other.features]
        if keys in ([], ["row"], ["col"]):
            # Without positions, a probe's replicates are interchangeable and are matched in order.
            keys = ["probe" if "probe" in features else "mirna"]
        indices = _build_feature_index(other.features, keys).get_indexer(
            _build_feature_index(features, keys)
        )
        if "probe" in features:
            expected_probes, actual_probes = (
                features["probe"].to_numpy(),
                other.features["probe"].to_numpy()[indices],
            )
            indices[
                (actual_probes != expected_probes) & (actual_probes != "") & (expected_probes != "")
            ] = -1
        if len(features) != len(other.features) or (indices < 0).any():
            raise InputError(self._describe_mismatch(other, int((indices >= 0).sum())))

        names = other.features["mirna"].iloc[indices]
        if not np.array_equal(pd.factorize(names)[0], pd.factorize(features["mirna"])[0]):
            raise InputError(
                f"{file.path}: it assigns probes to other genes than {self.file.path.name} does, "
                "so the two were extracted with different design files; analyse them separately"
            )
        return other.rows[indices], not np.array_equal(names, features["mirna"])

    def _describe_mismatch(self, other: Layout, shared_count: int) -> str:
        """Build the error message for a layout that shares only `shared_count` features."""
        shorter, longer = sorted((other, self), key=lambda layout: len(layout.features))
        unit = "features" if "probe" in self.features else "genes"
        if shared_count == len(shorter.features):
            return (
                f"{shorter.file.path}: it lists only {shared_count:,} of the "
                f"{len(longer.features):,} {unit} in {longer.file.path.name}, "
                "so it is truncated, filtered or of an older design"
            )
        return (
            f"{other.file.path}: its design ({other._describe_design()}) is not that of "
            f"{self.file.path.name} ({self._describe_design()}); they share "
            f"{shared_count:,} {unit}. Analyse each design separately"
        )

    def _describe_design(self) -> str:
        """Format the grid's name and the number of rows."""
        grid = self.file.header.get("Grid_Name")
        return f"{grid}, {len(self.features):,} rows" if grid else f"{len(self.features):,} rows"


def _select_identity_columns(file: ScannerFile) -> pa.Table:
    """Select the columns that identify a feature."""
    return file.table.select([key for key in _IDENTITY_ROLES if key in file.sources])


def _extract_features(file: ScannerFile) -> pd.DataFrame:
    """Return each row's identity and control type, with names stripped and integers validated."""
    features: pd.DataFrame = (
        _select_identity_columns(file).append_column("control", file.table["control"]).to_pandas()
    )
    for key, column in features.items():
        if key in ("mirna", "probe"):
            features[key] = column.str.strip().str.strip('"')
        elif not (is_integer := column.between(-(2**31), 2**31) & (column == column.round())).all():
            name = file.sources[str(key)]
            raise InputError(
                f"{file.path}: {name} is not an integer in data row {is_integer.argmin() + 1}"
            )
        else:
            features[key] = column.astype(int)
    return features


def _build_feature_index(features: pd.DataFrame, keys: list[str]) -> pd.MultiIndex:
    """Index `features` by `keys` and by an occurrence number, which makes the index unique."""
    return pd.MultiIndex.from_frame(features[keys].assign(copy=features.groupby(keys).cumcount()))
