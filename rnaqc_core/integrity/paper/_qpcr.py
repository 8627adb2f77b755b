"""Integrity against the outcome of real-time PCR, as in Figure 6 of the paper."""

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError
from rnaqc_core.integrity._score import score
from rnaqc_core.integrity.datasets._simulate import cuts_per_kilobase, simulate_chip

_COLUMNS = {"rin": (), "ratio_28s_18s": ("28S/18S", "ratio"), "expression": ("log2_expression",)}
_KILOBASES_FROM_PRIMER = 1.0


def read_qpcr(source: tables.TableLike) -> pd.DataFrame:
    """Read the integrity measures and qPCR results of the same samples, for Figure 6.

    Parameters
    ----------
    source
        A file or table with the columns ``rin``, ``ratio_28s_18s`` and ``expression``, such as the
        output of ``rnaqc integrity`` with the last column added. ``expression`` is the mean log2
        expression of housekeeping genes, for example their negated mean Cq.

    Returns
    -------
    pandas.DataFrame
        The three columns, without incomplete rows.
    """
    name = tables.name_of(source)
    table = tables.read_table(source, required=_COLUMNS)
    values = tables.to_numbers(table[list(_COLUMNS)], name).dropna()
    if len(values) < 3 or (values.nunique() < 2).any():
        raise InputError(
            f"{name}: a correlation needs at least 3 complete rows and no constant column, "
            f"got {len(values)} complete rows"
        )
    return values.reset_index(drop=True)


def simulate_qpcr(samples: int = 60, *, seed: int = 0) -> pd.DataFrame:
    """Simulate the table of `read_qpcr`.

    Each sample's trace is simulated and scored. A transcript is amplified if it has no break in
    the 1,000 nt between its poly(A) tail and the amplicon.

    Parameters
    ----------
    samples
        The number of samples to simulate.
    seed
        The seed for the damage levels and the noise.

    Returns
    -------
    pandas.DataFrame
        ``rin``, ``ratio_28s_18s`` and ``expression`` of the samples that have all three.
    """
    rng = np.random.default_rng(seed)
    damage = rng.uniform(0, 0.8, samples)
    lanes = score(simulate_chip(damage.tolist(), seed=seed)).table
    cuts = _KILOBASES_FROM_PRIMER * np.array([cuts_per_kilobase(level) for level in damage])
    expression = -cuts / np.log(2) + rng.normal(0, 0.35, samples)
    return lanes[["rin", "ratio_28s_18s"]].assign(expression=expression).dropna()
