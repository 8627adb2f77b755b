"""Empirical Bayes moderated t and F tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError
from rnaqc_core.mirna.differential._design import Design
from rnaqc_core.typing import Float64Array


@dataclass(frozen=True)
class ModeratedTests:
    """Moderated tests of every miRNA.

    Attributes
    ----------
    table
        One row per contrast and miRNA: ``log2_fold_change``, ``mean``, ``t``,
        ``p`` and ``fdr`` (Benjamini-Hochberg, within the contrast).
    overall
        Per miRNA, the test of all contrasts at once (``F``, ``p``, ``fdr``),
        the residual ``sd`` and the ``moderated_sd``.
    residual_df, prior_df, prior_variance
        The degrees of freedom of each miRNA's residual variance, and the prior
        that was fitted to all miRNAs.
    """

    table: pd.DataFrame
    overall: pd.DataFrame
    residual_df: int
    prior_df: float
    prior_variance: float


def moderated_tests(signal: pd.DataFrame, design: Design) -> ModeratedTests:
    """Test each miRNA, shrinking its variance towards that of all miRNAs.

    The variance used is ``(d0 * s0**2 + d * s**2) / (d0 + d)``, where the
    prior ``(d0, s0)`` is fitted to the log variances by their moments.

    Parameters
    ----------
    signal
        Log2 signal, miRNAs x samples, already filtered. Samples are matched
        to the design by name. A miRNA with a missing value keeps its row,
        without a test.
    design
        From :func:`make_design`.

    Returns
    -------
    ModeratedTests
        The test of each contrast, the F test of all contrasts, and the prior.

    References
    ----------
    Smyth (2004) Stat Appl Genet Mol Biol 3:3. In R: limma's ``lmFit``,
    ``contrasts.fit`` and ``eBayes``.
    """
    values = _compute_unit_means(signal, design)
    if not np.isfinite(values).all(axis=1).any():
        raise InputError("no miRNA is left to test. Lower the detection limit")
    fit = stats.fit_moderated_model(values, design.matrix, design.contrasts)

    mirnas = signal.index.rename("mirna")
    table = pd.DataFrame(
        {
            "log2_fold_change": fit.effects.T.ravel(),
            "mean": np.tile(values.mean(axis=1), fit.effects.shape[1]),
            "t": fit.t.T.ravel(),
            "p": fit.p.T.ravel(),
            "fdr": np.concatenate([stats.adjust_bh(column) for column in fit.p.T]),
        },
        index=pd.MultiIndex.from_product([design.contrasts.columns.rename("contrast"), mirnas]),
    )
    overall = pd.DataFrame(
        {
            "F": fit.f,
            "p": fit.f_p,
            "fdr": stats.adjust_bh(fit.f_p),
            "sd": np.sqrt(fit.variance),
            "moderated_sd": np.sqrt(fit.moderated_variance),
        },
        index=mirnas,
    )
    return ModeratedTests(table, overall, fit.residual_df, fit.prior_df, fit.prior_variance)


def fold_changes(signal: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Estimate each contrast by least squares.

    Parameters
    ----------
    signal
        Log2 signal, miRNAs x samples. Samples are matched to the design by name.
    design
        From :func:`make_design`.

    Returns
    -------
    pandas.DataFrame
        Log2 fold changes, miRNAs x contrasts.
    """
    effects = stats.estimate_contrasts(
        _compute_unit_means(signal, design), design.matrix, design.contrasts
    )
    return pd.DataFrame(effects, signal.index, design.contrasts.columns)


def _compute_unit_means(signal: pd.DataFrame, design: Design) -> Float64Array:
    """Return miRNAs x units in the design's order, averaging the samples of each unit."""
    if len(missing_samples := design.units.index.difference(signal.columns)):
        raise InputError(f"the signal table has no column for the sample {missing_samples[0]!r}")
    values = signal[design.units.index]
    if not design.units.is_unique:
        values = values.T.groupby(design.units).mean().T
    return values[design.matrix.index].to_numpy(dtype=float)
