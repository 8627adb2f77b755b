"""The paper's published numbers, and what can be recomputed from them."""

import numpy as np
import pandas as pd
import scipy

from rnaqc_core.validation.models._bayes import learn_network

# Table 3: the genes that passed on amplitude and the genes tested, before and after the network.
_COUNTS_BEFORE, _COUNTS_AFTER = (6, 18), (11, 12)

# By (high correlation, high mean signal): the genes that passed on direction, and all genes.
_DIRECTION_COUNTS = {(1, 1): (1, 1), (1, 0): (17, 17), (0, 0): (17, 21), (0, 1): (0, 2)}
# The published probabilities of a direction match, in percent, with those keys in sorted order.
_DIRECTION_PERCENTAGES = [80.6, 5.6, 99.3, 90.0]


def reconstruct_direction_table() -> pd.DataFrame:
    """Build the table from which BDeu yields all six of the paper's numbers for ``direction``.

    The counts are inferred from its probabilities (90.0, 99.3, 80.6 and 5.6%) and its Bayes
    factors (17 and 4). They are not the authors' table, which the text says has 40 rows.

    Returns
    -------
    pandas.DataFrame
        41 rows of the binary variables ``correlation``, ``mean_signal`` and ``direction``.
    """
    rows = [
        (*pattern, int(index < pass_count))
        for pattern, (pass_count, gene_count) in _DIRECTION_COUNTS.items()
        for index in range(gene_count)
    ]
    return pd.DataFrame(rows, columns=["correlation", "mean_signal", "direction"])


def compare_direction_probabilities() -> pd.DataFrame:
    """Compare the paper's probabilities of a direction match with those of the inferred counts.

    Returns
    -------
    pandas.DataFrame
        For each state of ``correlation`` and ``mean_signal`` in
        :func:`reconstruct_direction_table`: the number of genes that ``passed``, the number of
        ``genes``, and the probability in percent, ``published`` and ``ours``.
    """
    states = reconstruct_direction_table()
    outcomes = states.groupby(["correlation", "mean_signal"])["direction"]
    table = outcomes.agg(passed="sum", genes="size").reset_index()
    percentages = 100 * learn_network(states).predict(table, "direction")
    return table.assign(published=_DIRECTION_PERCENTAGES, ours=percentages.round(1))


def retest_improvement() -> pd.DataFrame:
    """Test the paper's improvement, from 6 of 18 genes to 11 of 12, in five ways.

    The paper gives a chi-square p-value of 0.000005.

    Returns
    -------
    pandas.DataFrame
        The ``p_value`` of each test.
    """
    table = np.array(
        [[pass_count, total - pass_count] for pass_count, total in (_COUNTS_BEFORE, _COUNTS_AFTER)]
    )
    rate = _COUNTS_BEFORE[0] / _COUNTS_BEFORE[1]
    expected_counts = [_COUNTS_AFTER[1] * rate, _COUNTS_AFTER[1] * (1 - rate)]
    p_values = {
        "Pearson's chi-square": scipy.stats.chi2_contingency(table, correction=False).pvalue,
        "Chi-square with Yates's correction": scipy.stats.chi2_contingency(table).pvalue,
        "Fisher's exact test": scipy.stats.fisher_exact(table).pvalue,
        "Chi-square, taking 1/3 as known": scipy.stats.chisquare(table[1], expected_counts).pvalue,
        "Binomial, taking 1/3 as known": scipy.stats.binomtest(*_COUNTS_AFTER, rate).pvalue,
    }
    return pd.Series(p_values, name="p_value").rename_axis("test").to_frame()
