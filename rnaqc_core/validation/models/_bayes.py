"""Discrete Bayesian networks: the BDeu score, K2 search and exact inference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from math import prod

import numpy as np
import pandas as pd
import scipy

from rnaqc_core.errors import InputError
from rnaqc_core.typing import Float64Array
from rnaqc_core.validation._variables import Columns

# Parents that partition the genes identically have equal scores up to rounding error; the one
# that is earlier in the search order is chosen.
_TIE_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Network:
    """A Bayesian network over discrete variables, as :func:`learn_network` returns it.

    Attributes
    ----------
    parents
        Each variable's parents, with the variables in search order.
    """

    parents: Mapping[str, tuple[str, ...]]
    _scorer: _FamilyScorer = field(repr=False)

    @cached_property
    def tables(self) -> Mapping[str, Float64Array]:
        """Each variable's posterior mean probabilities: an axis per parent, and its own last."""
        return {
            node: self._scorer.estimate_probabilities(node, parents)
            for node, parents in self.parents.items()
        }

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """Per variable, the ``log_score`` and the ``bayes_factor`` of its parents against none."""
        rows = []
        for node, parents in self.parents.items():
            score = self._scorer.score_family(node, parents)
            rows.append((node, score, np.exp(score - self._scorer.score_family(node, ()))))
        columns = ["variable", "log_score", "bayes_factor"]
        return pd.DataFrame(rows, columns=columns).set_index("variable")

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Each edge's ``parent``, ``child``, ``sign`` and ``bayes_factor``.

        The factor compares the child's parents with the same set without this one. The sign is
        that of the parent's slope with the other parents held fixed.
        """
        rows = []
        for node, parents in self.parents.items():
            if not parents:
                continue
            score = self._scorer.score_family(node, parents)
            signs = self._scorer.compute_signs(node, parents)
            for parent, sign in zip(parents, signs, strict=True):
                other_parents = [name for name in parents if name != parent]
                gain = score - self._scorer.score_family(node, other_parents)
                rows.append((parent, node, sign, np.exp(gain)))
        return pd.DataFrame(rows, columns=["parent", "child", "sign", "bayes_factor"])

    def predict(self, evidence: pd.DataFrame, *targets: str) -> pd.Series[float]:
        """Compute the exact probability that every target is in its highest state.

        Parameters
        ----------
        evidence
            States, one row per gene. A variable without a column is summed out, and so is a
            state of -1, for that gene alone.
        *targets
            The variables to predict.

        Returns
        -------
        pandas.Series
            The probability of each row of `evidence`.
        """
        return pd.Series(self.probability(evidence, *targets), evidence.index, name="probability")

    def probability(self, evidence: Columns, *targets: str) -> Float64Array:
        """Compute the probabilities of :meth:`predict` as an array.

        Parameters
        ----------
        evidence
            As in :meth:`predict`, or its columns as arrays.
        *targets
            The variables to predict.

        Returns
        -------
        numpy.ndarray
            The probability of each row, or a single one if `evidence` has no variable of the
            network.
        """
        names = self._list_ancestors([*targets, *(n for n in self.parents if n in evidence)])
        evidence_names = [name for name in names if name in evidence and name not in targets]
        axes = {name: axis for axis, name in enumerate(names)}
        operands: list[object] = []
        for name in names:
            operands += [self.tables[name], [axes[node] for node in (*self.parents[name], name)]]
        output_axes = [axes[name] for name in (*evidence_names, *targets)]
        joint = np.einsum(*operands, output_axes, optimize="greedy")  # type: ignore[call-overload]
        for axis in range(len(evidence_names)):
            # Append the sum over the states, so that the index -1 selects the marginal.
            joint = np.concatenate([joint, joint.sum(axis, keepdims=True)], axis)
        joint = joint.reshape(*joint.shape[: len(evidence_names)], -1)
        posteriors = joint[..., -1] / joint.sum(axis=-1)
        return np.asarray(posteriors[tuple(np.asarray(evidence[name]) for name in evidence_names)])

    def _list_ancestors(self, names: Sequence[str]) -> list[str]:
        """List `names` and their ancestors in search order; all other variables sum out to 1."""
        ancestors = set(names)
        for name in reversed(list(self.parents)):
            if name in ancestors:
                ancestors.update(self.parents[name])
        return [name for name in self.parents if name in ancestors]


class _FamilyScorer:
    """The training states, and the statistics of a family: a variable with its parents."""

    def __init__(
        self, states: Columns, state_counts: Mapping[str, int] | None, precision: float
    ) -> None:
        names = list(map(str, states))
        values = np.array([states[name] for name in names], dtype=np.intp)
        if not values.size or values.min() < 0:
            actual = f"state {values.min()}" if values.size else "an empty table"
            raise InputError(f"states must have rows and be numbered from 0, got {actual}")
        self.columns = dict(zip(names, values, strict=True))
        # BDeu rewards a constant parent for thinning the prior, although it explains nothing.
        self.nonconstant_names = set(compress(names, np.ptp(values, axis=1)))
        self.state_counts = {
            name: max(2, int(column.max()) + 1) for name, column in self.columns.items()
        } | dict(state_counts or {})
        self.precision = precision

    def score_family(self, node: str, parents: Sequence[str]) -> float:
        """Compute the log BDeu score of `node` given `parents`."""
        return float(self.score_candidates(node, parents, [])[0])

    def score_candidates(
        self, node: str, parents: Sequence[str], candidates: Sequence[str]
    ) -> Float64Array:
        """Compute the log BDeu score given `parents`, and then with each of `candidates` added."""
        states, state_count = self.columns[node], self.state_counts[node]
        patterns = np.zeros_like(states)
        for name in parents:
            # Numbering only the patterns that occur keeps the counts small with many parents.
            codes = patterns * self.state_counts[name] + self.columns[name]
            patterns = (np.bincount(codes) > 0).cumsum()[codes] - 1
        candidate_states = np.array([0 * states, *(self.columns[name] for name in candidates)])
        widths = np.array([1, *(self.state_counts[name] for name in candidates)])
        shape = (len(widths), patterns.max() + 1, widths.max(), state_count)
        indices = (np.arange(len(widths))[:, None], patterns, candidate_states, states)
        cells = np.ravel_multi_index(indices, shape).ravel()
        counts = np.bincount(cells, minlength=prod(shape)).reshape(len(widths), -1, state_count)
        pattern_count = prod(self.state_counts[name] for name in parents)
        row_prior = self.precision / pattern_count / widths[:, None]
        cell_prior = row_prior[:, :, None] / state_count
        gammaln = scipy.special.gammaln
        cell_terms = gammaln(cell_prior + counts) - gammaln(cell_prior)
        row_terms = gammaln(row_prior + counts.sum(axis=2)) - gammaln(row_prior)
        return np.asarray(cell_terms.sum(axis=(1, 2)) - row_terms.sum(axis=1))

    def estimate_probabilities(self, node: str, parents: Sequence[str]) -> Float64Array:
        """Estimate the posterior mean of the conditional probability table of `node`."""
        family = (*parents, node)
        shape = [self.state_counts[name] for name in family]
        cells = np.ravel_multi_index([self.columns[name] for name in family], shape)
        counts = np.bincount(cells, minlength=prod(shape)).reshape(shape)
        posterior = counts + self.precision / counts.size
        return np.asarray(posterior / posterior.sum(axis=-1, keepdims=True))

    def compute_signs(self, node: str, parents: Sequence[str]) -> list[str]:
        """Return the sign of each parent's slope in a linear regression of `node` on `parents`."""
        design = np.column_stack([self.columns[name] for name in parents]).astype(float)
        slopes = np.linalg.lstsq(design - design.mean(axis=0), self.columns[node], rcond=None)[0]
        return ["-" if slope < -_TIE_TOLERANCE else "+" for slope in slopes]


def bdeu(
    states: pd.DataFrame,
    node: str,
    parents: Sequence[str] = (),
    *,
    n_states: Mapping[str, int] | None = None,
    precision: float = 1.0,
) -> float:
    """Compute the BDeu score of a variable given its parents.

    Each cell of a table with q parent patterns and r states has a prior count of
    ``precision / (q r)``. This is bnlearn's ``"bde"`` score, not the one it calls ``"k2"``.

    Parameters
    ----------
    states
        Genes by variables, with states numbered from 0.
    node
        The variable to score.
    parents
        Its parents.
    n_states, precision
        As in :func:`learn_network`.

    Returns
    -------
    float
        The natural logarithm of the marginal likelihood.
    """
    return _FamilyScorer(states, n_states, precision).score_family(node, parents)


def learn_network(
    states: Columns,
    *,
    threshold: float = 3.0,
    n_states: Mapping[str, int] | None = None,
    precision: float = 1.0,
    parents: Mapping[str, Sequence[str]] | None = None,
) -> Network:
    """Learn a Bayesian network by K2 search with the BDeu score.

    Each variable takes, one at a time, the earlier variable that raises its score most, for as
    long as that step's Bayes factor is above the threshold.

    Parameters
    ----------
    states
        Genes by variables, with states numbered from 0. The column order is the search order.
    threshold
        The Bayes factor that a new parent must exceed; at least 1.
    n_states
        The number of states of each variable, so that those unseen in training keep a probability.
        By default the highest state in `states` decides, with at least two.
    precision
        The prior's equivalent sample size.
    parents
        A structure to fit, in place of the search.

    Returns
    -------
    Network
        The structure and its probability tables.

    Examples
    --------
    >>> from rnaqc_core import validation
    >>> network = validation.learn_network(validation.reconstruct_direction_table())
    >>> network.parents["direction"]
    ('correlation', 'mean_signal')
    """
    if not threshold >= 1:
        raise InputError(f"threshold is a Bayes factor and must be at least 1, got {threshold}")
    scorer = _FamilyScorer(states, n_states, precision)
    names = list(scorer.columns)
    if parents is None:
        parents = {
            node: _search_parents(scorer, node, names[:index], threshold)
            for index, node in enumerate(names)
        }
    return Network({node: tuple(parents.get(node, ())) for node in names}, scorer)


def _search_parents(
    scorer: _FamilyScorer, node: str, predecessors: Sequence[str], threshold: float
) -> list[str]:
    """Add the best of `predecessors` greedily, while its Bayes factor exceeds `threshold`."""
    candidates = [name for name in predecessors if name in scorer.nonconstant_names]
    parents: list[str] = []
    while candidates and node in scorer.nonconstant_names:
        scores = scorer.score_candidates(node, parents, candidates)
        gains = scores[1:] - scores[0]
        best_index = int(np.argmax(gains >= gains.max() - _TIE_TOLERANCE))
        if gains[best_index] <= np.log(threshold) + _TIE_TOLERANCE:
            break
        parents.append(candidates.pop(best_index))
    return parents
