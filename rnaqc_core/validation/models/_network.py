"""The paper's model: discretise each variable, then learn a Bayesian network."""

from collections.abc import Container
from typing import Self

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError
from rnaqc_core.typing import Float64Array
from rnaqc_core.validation._variables import INPUTS, OUTPUTS, SUCCESSES, Columns, Success
from rnaqc_core.validation.models._base import GeneEstimator
from rnaqc_core.validation.models._bayes import learn_network

_MAX_BINS = 5
_BINARY_VARIABLES = ("unique_probe", *SUCCESSES)


class NetworkModel(GeneEstimator):
    """The Bayesian network of English et al. (2009).

    The range of each variable over the tested genes is cut into equal bins (``cross_hits`` gets at
    least three), and a value on a cut goes to the lower bin. The network is searched with the
    inputs first and the success variables last. To predict, the qPCR variables are summed out.

    Parameters
    ----------
    success
        The variable to predict.
    threshold
        The Bayes factor that an edge must exceed; at least 1.
    bins
        The number of bins per continuous variable, 2 to 5.

    Attributes
    ----------
    cuts_ : dict of str to numpy.ndarray
        The inner edges of each variable's bins.
    network_ : Network
        The structure, its Bayes factors and its probability tables.
    """

    def __init__(
        self, success: Success = "confirmed", *, threshold: float = 3.0, bins: int = 2
    ) -> None:
        self.success = success
        self.threshold = threshold
        self.bins = bins

    def fit(self, genes: Columns) -> Self:
        """Learn the bins and the network.

        Parameters
        ----------
        genes
            The tested genes' rows of the table that :func:`tabulate` returns.

        Returns
        -------
        NetworkModel
            This model, fitted.
        """
        if self.bins not in range(2, _MAX_BINS + 1):
            raise InputError(f"bins must be an integer from 2 to {_MAX_BINS}, got {self.bins}")
        columns, cuts = {}, {}
        for name in dict.fromkeys([*INPUTS, *OUTPUTS, "direction", "amplitude", self.success]):
            values = np.asarray(genes.get(name, []), dtype=float)
            is_missing = np.isnan(values)
            if is_missing.all():
                continue
            cuts[name] = self._compute_cuts(name, values[~is_missing])
            # The score needs complete rows, so a missing value takes the variable's median.
            if is_missing.any():
                values = np.where(is_missing, np.median(values[~is_missing]), values)
            columns[name] = values
        self.cuts_ = cuts
        self.network_ = learn_network(
            self._assign_states(columns, cuts),
            threshold=self.threshold,
            n_states={name: len(edges) + 1 for name, edges in cuts.items()},
        )
        return self

    def discretise_variables(self, genes: pd.DataFrame) -> pd.DataFrame:
        """Replace each value with the index of its bin.

        Parameters
        ----------
        genes
            Rows of the table that :func:`tabulate` returns.

        Returns
        -------
        pandas.DataFrame
            The states of the network's variables. A value outside the training range gets the
            nearest bin, and a missing one -1.
        """
        self._check_fitted()
        return pd.DataFrame(self._assign_states(genes, self.cuts_), index=genes.index)

    def predict(self, genes: pd.DataFrame) -> pd.DataFrame:
        """Predict each gene's probability of success from its input variables.

        Parameters
        ----------
        genes
            Rows of the table that :func:`tabulate` returns.

        Returns
        -------
        pandas.DataFrame
            The ``probability`` of each gene.
        """
        return pd.DataFrame({"probability": self.probability(genes)}, index=genes.index)

    def probability(self, genes: Columns) -> Float64Array:
        """Compute the probabilities of :meth:`predict` as an array.

        Parameters
        ----------
        genes
            Rows of the table that :func:`tabulate` returns, or its columns as arrays.

        Returns
        -------
        numpy.ndarray
            The probabilities, in the order of the rows.
        """
        self._check_fitted()
        return self.network_.probability(self._assign_states(genes, INPUTS), self.success)

    def _compute_cuts(self, name: str, values: Float64Array) -> Float64Array:
        """Return the inner bin edges of the variable `name`."""
        if name in _BINARY_VARIABLES:
            return np.array([0.5])
        bin_count = max(self.bins, 3) if name == "cross_hits" else self.bins
        return np.asarray(np.linspace(values.min(), values.max(), bin_count + 1)[1:-1])

    def _assign_states(self, genes: Columns, names: Container[str]) -> dict[str, np.ndarray]:
        """Return the bin indices of the variables in `names`; -1 for a missing value."""
        states = {}
        for name, cuts in self.cuts_.items():
            if name in names and name in genes:
                values = np.asarray(genes[name], dtype=float)
                states[name] = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
        return states
