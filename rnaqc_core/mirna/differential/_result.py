"""The result of differential expression, and its calls at given thresholds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, check_range
from rnaqc_core.mirna.differential._design import Design
from rnaqc_core.mirna.differential._moderated import ModeratedTests, moderated_tests
from rnaqc_core.results import Result


@dataclass(frozen=True, repr=False)
class DifferentialExpression(Result):
    """The tests of one study.

    Attributes
    ----------
    table
        One row per contrast and miRNA, smallest p first: the columns of
        `ModeratedTests`, and ``log2_fold_change_subtracted``, the same
        contrast on the background-subtracted signal.
    tests
        The F test over all contrasts, and the fitted prior.
    design
        The model and its contrasts.
    method
        The name of the signal that was tested.
    signal, subtracted
        That signal, and the background-subtracted log2 fold changes, of all miRNAs.
    """

    table: pd.DataFrame
    tests: ModeratedTests
    design: Design
    method: str
    signal: pd.DataFrame
    subtracted: pd.DataFrame

    @property
    def contrasts(self) -> list[str]:
        """The contrasts' names."""
        return list(self.design.contrasts.columns)

    def retest(self, is_selected: pd.Series) -> DifferentialExpression:
        """Repeat the tests with another filter, without processing the arrays again.

        Parameters
        ----------
        is_selected
            True for each miRNA to test, such as the result of :func:`is_detected`.

        Returns
        -------
        DifferentialExpression
            The tests of the selected miRNAs.
        """
        return run_tests(self.signal, self.subtracted, self.design, self.method, is_selected)

    def call(self, *, fdr: float = 0.05, fold: float = 1.0) -> pd.DataFrame:
        """Add a ``call`` column to `table`: ``"up"``, ``"down"`` or ``"none"``.

        Parameters
        ----------
        fdr
            The largest adjusted p value to accept.
        fold
            The smallest fold change to accept (2 is twofold, either way). It
            applies to the background-subtracted change, in the direction
            that was tested, because RMA compresses fold changes.

        Returns
        -------
        pandas.DataFrame
            A copy of `table` with that column.
        """
        check_range("fdr", fdr, 0, 1)
        if not fold >= 1:
            raise InputError(f"fold must be a ratio of at least 1 (2 is twofold), got {fold}")
        direction = np.sign(self.table["log2_fold_change"])
        is_called = self.table["fdr"] <= fdr
        if fold > 1:
            is_called &= direction * self.table["log2_fold_change_subtracted"] >= np.log2(fold)
        table = self.table.assign(
            call=np.where(is_called, np.where(direction > 0, "up", "down"), "none")
        )
        limits = [-np.log2(fold), np.log2(fold)]
        return tables.attach_thresholds(table, fdr=[fdr], log2_fold_change_subtracted=limits)

    def count(self, *, fdr: float = 0.05, fold: float = 1.0) -> pd.DataFrame:
        """Count the calls in each contrast.

        Parameters
        ----------
        fdr, fold
            As in :meth:`call`.

        Returns
        -------
        pandas.DataFrame
            Per contrast, the numbers of miRNAs ``tested``, ``up`` and ``down``.
        """
        calls = self.call(fdr=fdr, fold=fold)
        indicators = {
            "tested": calls["p"].notna(),
            "up": calls["call"] == "up",
            "down": calls["call"] == "down",
        }
        return pd.DataFrame(indicators).groupby("contrast", sort=False).sum()

    def summary(self) -> str:
        """Describe the design, and count each contrast's calls at a false discovery rate of 5%.

        Returns
        -------
        str
            One line for the design, and one for each contrast.
        """
        lines = [
            f"{contrast}: {counts['up']} up and {counts['down']} down at 5% FDR."
            for contrast, counts in self.count().iterrows()
        ]
        heading = (
            f"{self.tests.overall['p'].count()} miRNAs tested with {self.method} "
            f"in the design {self.design.formula}."
        )
        return "\n".join([heading, *lines])


def run_tests(
    signal: pd.DataFrame,
    subtracted: pd.DataFrame,
    design: Design,
    method: str,
    is_selected: pd.Series,
) -> DifferentialExpression:
    """Test the selected rows of `signal`, and sort each contrast's rows by p-value."""
    tests = moderated_tests(signal.loc[is_selected.index[is_selected]], design)
    changes = subtracted.loc[tests.overall.index].to_numpy()
    table = tests.table.copy()
    table.insert(1, "log2_fold_change_subtracted", changes.T.ravel())
    order = np.lexsort((table["p"], np.repeat(np.arange(changes.shape[1]), len(changes))))
    return DifferentialExpression(table.iloc[order], tests, design, method, signal, subtracted)
