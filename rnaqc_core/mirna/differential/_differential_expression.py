"""Differential expression, from arrays to called miRNAs."""

import pandas as pd

from rnaqc_core.mirna.differential._contrasts import Contrasts
from rnaqc_core.mirna.differential._design import make_design
from rnaqc_core.mirna.differential._moderated import fold_changes
from rnaqc_core.mirna.differential._result import DifferentialExpression, run_tests
from rnaqc_core.mirna.io._read import ArraysLike, as_arrays
from rnaqc_core.mirna.preprocessing._filters import is_above_negatives, is_detected
from rnaqc_core.mirna.preprocessing._process import (
    available_methods,
    background_subtracted,
    process,
)


def differential_expression(
    arrays: ArraysLike,
    method: str | None = None,
    *,
    formula: str | None = None,
    contrasts: Contrasts = None,
    detection_limit: float = 75,
    negative_limit: float | None = None,
    signal: pd.DataFrame | None = None,
) -> DifferentialExpression:
    """Process, filter and test a study.

    Parameters
    ----------
    arrays
        The result of :func:`read`, or a source that it accepts.
    method
        As in :func:`process`.
    formula, contrasts
        As in :func:`make_design`. By default all pairs of groups are compared,
        within subjects if the targets have them.
    detection_limit
        The limit of :func:`is_detected`.
    negative_limit
        The limit of :func:`is_above_negatives`; ``None`` skips that filter.
    signal
        The result of :func:`process` for `method`, to reuse it or to test a signal that was
        computed with other options.

    Returns
    -------
    DifferentialExpression
        The tests. Its ``call`` and ``count`` methods apply the thresholds.

    References
    ----------
    López-Romero et al. (2010) BMC Research Notes 3:18; Smyth (2004) Stat Appl Genet Mol Biol 3:3.

    Examples
    --------
    >>> from rnaqc_core import mirna
    >>> result = mirna.differential_expression(mirna.simulate_example())
    >>> print(result.summary())
    262 miRNAs tested with rma in the design ~ group.
    Fib-MSC: 6 up and 10 down at 5% FDR.
    """
    arrays = as_arrays(arrays)
    design = make_design(arrays.targets, formula=formula, contrasts=contrasts)
    method = method or available_methods(arrays)[0]
    signal = process(arrays, method) if signal is None else signal
    is_selected = is_detected(arrays, limit=detection_limit)
    if negative_limit is not None:
        is_selected &= is_above_negatives(arrays, limit=negative_limit)
    subtracted = signal if method == "p75" else background_subtracted(arrays)
    return run_tests(signal, fold_changes(subtracted, design), design, method, is_selected)
