"""The paper's filter by correlation with marker genes."""

from collections.abc import Sequence

import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.validation._measure import Measurements
from rnaqc_core.validation._names import compute_name_keys, find_case_variants, split_names


def correlate_markers(measured: Measurements, markers: str | Sequence[str]) -> pd.DataFrame:
    """Find the marker gene that each gene correlates with best, over the group means.

    The paper keeps the genes above 0.8, to choose among those of one cell type.

    Parameters
    ----------
    measured
        The result of :func:`measure`, with at least three groups.
    markers
        The names of the marker genes, as a sequence or separated by commas.

    Returns
    -------
    pandas.DataFrame
        By gene: the closest ``marker``, and Pearson's r with it as ``marker_correlation``.
    """
    profiles = measured.expression.profile
    if profiles.shape[1] < 3:
        raise InputError(
            f"correlation with marker genes needs three groups or more, got {profiles.shape[1]}"
        )
    names = split_names(markers)
    case_sensitive = find_case_variants(profiles.index)
    gene_keys = compute_name_keys(profiles.index, case_sensitive)
    indices = gene_keys.get_indexer(compute_name_keys(names, case_sensitive))
    if missing_names := [name for name, index in zip(names, indices, strict=True) if index < 0]:
        raise InputError(
            f"marker genes that the expression table lacks: {format_items(missing_names)}"
        )
    unit_profiles = stats.normalise_rows(profiles.to_numpy())
    correlations = unit_profiles @ unit_profiles[indices].T
    return pd.DataFrame(
        {
            "marker": profiles.index[indices][correlations.argmax(axis=1)],
            "marker_correlation": correlations.max(axis=1),
        },
        index=profiles.index,
    )
