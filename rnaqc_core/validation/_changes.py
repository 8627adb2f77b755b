"""One assay's fold changes and tests, for every gene and comparison."""

from collections.abc import Collection
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.typing import Float64Array
from rnaqc_core.validation.io._pairing import Pairs

# The weight of the median variance in each gene's moderated variance, in degrees of freedom.
_PRIOR_DF = 4
_ROUNDING_TOLERANCE = 1e-9
_MIN_P_VALUE = 1e-300  # 0 is reserved for detection in one group only


@dataclass(frozen=True)
class Changes:
    """The fold changes and tests of one assay. Each table has a row per gene.

    Attributes
    ----------
    profile
        Each group's mean log2 level, minus the mean over the groups.
    log2_fold_change
        Per comparison, the treated group's mean log2 level minus the reference group's.
    log2_ratio
        log2 of the ratio of arithmetic means, which is the paper's fold ratio.
    standard_error
        The standard error of the fold change, from the gene's moderated variance over all groups.
    p_value
        Welch's two-sided test on the log2 levels, or the paired t-test. It is 0 for a gene that is
        detected in one group only, whose fold changes are then lower bounds.
    """

    profile: pd.DataFrame
    log2_fold_change: pd.DataFrame
    log2_ratio: pd.DataFrame
    standard_error: pd.DataFrame
    p_value: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        """Collect the tables in a dictionary.

        Returns
        -------
        dict of str to pandas.DataFrame
            Each table by attribute name.
        """
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def select_genes(self, genes: pd.Index) -> Changes:
        """Restrict every table to a set of genes.

        Parameters
        ----------
        genes
            The gene names. Those that this assay did not measure are ignored.

        Returns
        -------
        Changes
            The selected rows, in their original order.
        """
        is_selected = self.profile.index.isin(genes)
        return Changes(**{name: table[is_selected] for name, table in self.tables().items()})


def compare_groups(
    levels: pd.DataFrame,
    groups: pd.Series,
    comparisons: pd.DataFrame,
    *,
    pairs: Pairs,
    undetected: pd.DataFrame | None = None,
) -> Changes:
    """Test every comparison whose two groups are among the samples of `levels`.

    The comparisons in `pairs` are made within subjects. `undetected` marks the levels that were
    imputed because the gene was not detected. A gene that is detected in most samples of one
    group and in none of the other gets a p-value of 0.
    """
    blocks = split_by_group(levels, groups)
    undetected_blocks = {} if undetected is None else split_by_group(undetected, groups)
    sizes = {name: (block == block).sum(axis=1) for name, block in blocks.items()}
    group_names = comparisons.drop_duplicates("name").set_index("name")[["reference", "treated"]]
    group_names = group_names[group_names.isin(list(blocks)).all(axis="columns")]
    fold_changes, ratios, standard_errors, p_values = {}, {}, {}, {}
    with np.errstate(divide="ignore", invalid="ignore"):
        means = {name: stats.compute_row_means(block) for name, block in blocks.items()}
        log2_means = {
            name: np.log2(stats.compute_row_means(np.exp2(block))) for name, block in blocks.items()
        }
        variance = _compute_moderated_variance(blocks.values())
        for name, reference, treated in group_names.itertuples():
            if name in pairs:
                reference_columns, treated_columns = pairs[name]
                test, ratio, standard_error = _compare_pairs(
                    blocks[treated][:, treated_columns], blocks[reference][:, reference_columns]
                )
            else:
                test = stats.run_welch_test(blocks[treated], blocks[reference])
                ratio = log2_means[treated] - log2_means[reference]
                standard_error = np.sqrt(variance * (1 / sizes[reference] + 1 / sizes[treated]))
            is_unchanged = np.abs(test.difference) < _ROUNDING_TOLERANCE
            # Rounded values can repeat exactly, which leaves the test without a variance.
            p_value = np.where(test.standard_error < _ROUNDING_TOLERANCE, is_unchanged, test.p)
            p_value = np.maximum(p_value, _MIN_P_VALUE)
            if undetected_blocks:
                shares = [undetected_blocks[g].sum(axis=1) / sizes[g] for g in (reference, treated)]
                is_switched = (np.max(shares, axis=0) == 1) & (np.min(shares, axis=0) < 0.5)
                p_value = np.where(is_switched, 0.0, p_value)
            fold_changes[name] = np.where(is_unchanged, 0.0, test.difference)
            ratios[name] = np.where(is_unchanged, 0.0, ratio)
            standard_errors[name], p_values[name] = standard_error, p_value
    profile = pd.DataFrame(means, index=levels.index)
    return Changes(
        profile=profile.sub(profile.mean(axis="columns"), axis="index"),
        log2_fold_change=pd.DataFrame(fold_changes, index=levels.index),
        log2_ratio=pd.DataFrame(ratios, index=levels.index),
        standard_error=pd.DataFrame(standard_errors, index=levels.index),
        p_value=pd.DataFrame(p_values, index=levels.index),
    )


def correlate_replicates(levels: pd.DataFrame, groups: pd.Series) -> pd.Series:
    """Compute each gene's mean Pearson correlation between its replicates' profiles.

    Replicate k is each group's k-th sample, up to the size of the smallest group. A missing value
    counts as its group's mean, and a constant profile as uncorrelated. The result is NaN for a
    gene that has no value in one of the groups.
    """
    blocks = split_by_group(levels, groups).values()
    replicate_count = min(block.shape[1] for block in blocks)
    # Genes by replicates by groups. Genes vary fastest in memory, which makes the sums fast.
    profiles = np.array([block.T[:replicate_count] for block in blocks]).T
    if np.isnan(profiles).any():
        means = np.column_stack([stats.compute_row_means(block) for block in blocks])
        profiles = np.where(np.isnan(profiles), means[:, None, :], profiles)
    unit_profiles = stats.normalise_rows(profiles)
    # The squared norm of the sum holds each pair's product twice, plus each profile's own.
    products = (unit_profiles.sum(axis=1) ** 2).sum(axis=1) - (unit_profiles**2).sum(axis=(1, 2))
    products[np.isnan(profiles).any(axis=(1, 2))] = np.nan
    return pd.Series(products / (replicate_count * (replicate_count - 1)), index=levels.index)


def split_by_group(table: pd.DataFrame, groups: pd.Series) -> dict[str, Float64Array]:
    """Split a table of genes by samples into one array for each group."""
    values, labels = table.to_numpy(dtype=float), groups.to_numpy()
    return {name: values[:, labels == name] for name in groups.unique()}


def _compare_pairs(
    treated: Float64Array, reference: Float64Array
) -> tuple[stats.WelchResult, Float64Array, Float64Array]:
    """Return the paired t-test, the log2 ratio of means and the moderated standard error."""
    differences = treated - reference
    is_complete = ~np.isnan(differences)
    # Against a constant, Welch's test is the one-sample t-test.
    test = stats.run_welch_test(differences, np.zeros((len(differences), 2)))
    treated_means, reference_means = (
        stats.compute_row_means(np.where(is_complete, np.exp2(block), np.nan))
        for block in (treated, reference)
    )
    variance = _compute_moderated_variance([differences])
    return (
        test,
        np.log2(treated_means / reference_means),
        np.sqrt(variance / is_complete.sum(axis=1)),
    )


def _compute_moderated_variance(blocks: Collection[Float64Array]) -> Float64Array:
    """Pool each gene's variance over `blocks`, and shrink it towards the median over genes."""
    squares = sum(
        np.nansum((block - stats.compute_row_means(block)[:, None]) ** 2, axis=1)
        for block in blocks
    )
    df = sum(np.maximum((block == block).sum(axis=1) - 1, 0) for block in blocks)
    variances = np.asarray(squares / df)
    prior_variance = np.median(variances[variances > 0]) if (variances > 0).any() else 0.0
    return np.asarray((squares + _PRIOR_DF * prior_variance) / (df + _PRIOR_DF))
