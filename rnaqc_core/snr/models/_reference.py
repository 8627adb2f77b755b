"""The expected correlation of every pair of genes, and its NPZ format."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import geo, stored
from rnaqc_core.errors import InputError
from rnaqc_core.snr._correlations import build_pair_mask
from rnaqc_core.snr._study import HUMAN
from rnaqc_core.snr.datasets._shipped import DATA_DIRECTORY
from rnaqc_core.snr.io._rdata import is_rdata, read_snagee_data
from rnaqc_core.typing import Float64Array, PathLike

_KIND, _VERSION = "SNR reference", 1


@dataclass(frozen=True, eq=False)
class Reference:
    """The gene-gene correlations that a sound study is expected to show.

    Attributes
    ----------
    genes
        Identifiers as text; Entrez ids for human genes.
    correlations
        One per pair of genes, ordered as ``numpy.tril_indices(len(genes), -1)``. NaN where no
        study measured the pair.
    species
        The organism, or "" if it is not known.
    studies
        The source studies, each with its ``snr`` against all the others. May be empty.
    """

    genes: pd.Index
    correlations: Float64Array = field(repr=False)
    species: str = HUMAN
    studies: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)

    def __post_init__(self) -> None:
        gene_count = len(self.genes)
        pair_count = gene_count * (gene_count - 1) // 2
        if self.correlations.shape != (pair_count,) or self.genes.has_duplicates:
            raise InputError(
                f"a reference needs distinct genes and one correlation per pair, got {gene_count} "
                f"genes ({self.genes.nunique()} distinct) and {self.correlations.size} "
                f"correlations (expected {pair_count})"
            )

    @property
    def accessions(self) -> frozenset[str]:
        """The GEO accessions of `studies`, which the stored format has only in their names."""
        return geo.find_study_accessions(" ".join(self.studies.get("study", ())))

    def select_pairs(self, mask: NDArray[np.bool_]) -> Float64Array:
        """Select the correlations among a subset of the genes.

        Parameters
        ----------
        mask
            One Boolean for each of `genes`.

        Returns
        -------
        numpy.ndarray
            The correlations of the pairs whose genes are both selected, in their original order.
        """
        if mask.all():
            return self.correlations
        return self.correlations[np.outer(mask, mask)[build_pair_mask(len(mask))]]

    def head(self, genes: int) -> Reference:
        """Restrict the reference to its first genes, for faster repeated scoring.

        Parameters
        ----------
        genes
            The number of genes.

        Returns
        -------
        Reference
            The smaller reference. Its `studies` are empty, because their scores no longer apply.
        """
        mask = np.arange(len(self.genes)) < genes
        return Reference(self.genes[mask], self.select_pairs(mask), self.species)

    def save(self, path: PathLike, *, compact: bool = False) -> None:
        """Write the reference as an NPZ file for :func:`load_reference`.

        Parameters
        ----------
        path
            The file.
        compact
            Whether to store each correlation in 8 bits instead of 16.
        """
        # The largest integer encodes a correlation of 1, and the smallest encodes NaN.
        limits = np.iinfo(np.int8 if compact else np.int16)
        steps = np.nan_to_num(np.round(self.correlations * limits.max), nan=limits.min)
        stored.save_arrays(
            path,
            {"genes": self.genes.to_numpy(dtype=str), "correlations": steps.astype(limits.dtype)},
            kind=_KIND,
            version=_VERSION,
            species=self.species,
            studies=self.studies.to_dict("list"),
        )


def load_reference(source: Reference | PathLike | None = None) -> Reference:
    """Load the shipped human reference, a saved one, or one of the SNAGEEdata package.

    Parameters
    ----------
    source
        None or "" for the shipped reference, a file from :meth:`Reference.save`, or SNAGEEdata's
        ``ccComplete.RData`` or ``ccWoAffy.RData`` with ``geneList.RData`` in the same directory.
        A directory means its ``ccComplete.RData``, and a :class:`Reference` is returned as it is.

    Returns
    -------
    Reference
        The reference.

    Examples
    --------
    >>> reference = load_reference()
    >>> len(reference.genes), len(reference.studies)
    (2000, 34)
    """
    if isinstance(source, Reference):
        return source
    if not source:
        return _load_shipped_reference()
    path = Path(source).expanduser()
    path = path / "ccComplete.RData" if path.is_dir() else path
    return Reference(*read_snagee_data(path)) if is_rdata(path) else _load_npz(path)


@cache
def _load_shipped_reference() -> Reference:
    """Load the human reference, once per process."""
    return _load_npz(DATA_DIRECTORY / "reference.npz")


def _load_npz(path: Path) -> Reference:
    """Read a file that :meth:`Reference.save` wrote."""
    arrays = stored.load_arrays(path, kind=_KIND, version=_VERSION)
    steps = arrays["correlations"]
    limits = np.iinfo(steps.dtype)
    correlations = steps / limits.max
    correlations[steps == limits.min] = np.nan
    genes = pd.Index(arrays["genes"], dtype="str", name="gene")
    return Reference(genes, correlations, arrays["species"], pd.DataFrame(arrays["studies"]))
