"""The R files in which the SNAGEEdata package publishes its references."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from rnaqc_core import files
from rnaqc_core.errors import InputError
from rnaqc_core.typing import Float64Array


def is_rdata(path: Path) -> bool:
    """Return whether `path` has the extension of an R data file."""
    return path.suffix.lower() in (".rdata", ".rda")


def read_snagee_data(path: Path) -> tuple[pd.Index, Float64Array]:
    """Read the Entrez ids in the directory's ``geneList.RData``, and the correlations in `path`."""
    correlations = _read_vector(path, "cc")
    entrez_ids = _read_vector(path.with_name("geneList.RData"), "geneList")
    return pd.Index(entrez_ids.astype(int).astype(str), dtype="str", name="gene"), correlations


def _read_vector(path: Path, name: str) -> Float64Array:
    """Read the numeric R variable `name`."""
    import rdata

    stream = io.BytesIO(files.read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            return np.asarray(rdata.read_rda(stream)[name], dtype=float).ravel()
    except Exception as error:  # rdata raises many unrelated exception types on invalid input
        raise InputError(f"{path}: expected an R data file with the vector {name}") from error
