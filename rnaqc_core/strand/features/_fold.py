"""Consensus folding with ViennaRNA's RNAalifold."""

from dataclasses import dataclass

import numpy as np
import RNA
from numpy.typing import NDArray

from rnaqc_core.strand._alignment import LETTERS, A, C, Codes, G, U, decode_rows

NO_PAIR = 6
#: The pair type of two base codes, in ViennaRNA's order: CG, GC, GU, UG, AU, UA, or `NO_PAIR`.
PAIR_TYPES = np.full((len(LETTERS), len(LETTERS)), NO_PAIR)
PAIR_TYPES[[C, G, G, U, A, U], [G, C, U, G, U, A]] = range(NO_PAIR)
WOBBLE_TYPES = PAIR_TYPES[[G, U], [U, G]]

# Without lonely pairs, long-range pairs and pairs that some rows cannot form, RNAalifold has far
# fewer candidates to evaluate. It runs five times faster, and the strand accuracy is the same.
_RESTRICTED_SETTINGS = RNA.md(noLP=1, max_bp_span=120, nc_fact=2.5)


@dataclass(frozen=True)
class Fold:
    """A consensus structure.

    Attributes
    ----------
    structure
        The structure in dot-bracket notation.
    energy, covariation
        The energy in kcal/mol, and the covariation term that it includes.
    left, right
        The column indices of the pairs, with ``left[k] < right[k]`` and `left` ascending.
    """

    structure: str
    energy: float
    covariation: float
    left: NDArray[np.intp]
    right: NDArray[np.intp]


def fold_consensus(codes: Codes, *, exhaustive: bool = False) -> Fold:
    """Fold an alignment; `exhaustive` selects RNAalifold's defaults over `_RESTRICTED_SETTINGS`."""
    compound = RNA.fold_compound(
        decode_rows(codes), RNA.md() if exhaustive else _RESTRICTED_SETTINGS
    )
    structure, energy = compound.mfe()
    partners = np.array(RNA.ptable(structure)[1:]) - 1
    left = np.flatnonzero(partners > np.arange(partners.size))
    return Fold(structure, energy, compound.eval_covar_structure(structure), left, partners[left])
