"""The names and definitions of the variables that the models use."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd
from numpy.typing import NDArray

#: The definitions of a successful validation; see :func:`tabulate`.
Success = Literal["confirmed", "amplitude", "direction"]
#: A table, or its columns as arrays, which avoid pandas' overhead in cross-validation.
type Columns = pd.DataFrame | Mapping[str, NDArray[Any]]

#: The variables that the expression data supply: each one's name in the paper and its definition.
INPUTS = {
    "present_calls": ("Pcalls", "Samples that detect the gene (for counts: 10 reads or more)"),
    "unique_probe": ("Unique-Affy-Probe", "Whether the probe set measures one transcript only"),
    "correlation": ("Corr-Replic-Affy", "Mean correlation of replicates' profiles over the groups"),
    "series_hits": ("Consec-Baseln-Ttest-Affy", "Significant consecutive and baseline comparisons"),
    "cross_hits": ("Cross-Condn-Ttest-Affy", "Significant comparisons between conditions"),
    "mean_signal": ("Mean-Affy", "Mean signal over all samples, on the linear scale"),
}
#: The variables that qPCR supplies.
OUTPUTS = {
    "qpcr_correlation": ("Corr-Replic-Rt", "The same correlation, by qPCR"),
    "qpcr_series_hits": ("Consec-Baseln-Ttest-Rt", "Significant consecutive and baseline, by qPCR"),
    "qpcr_cross_hits": ("Cross-Condn-Ttest-Rt", "Significant between conditions, by qPCR"),
    "qpcr_mean_signal": ("Mean-Rt", "Mean level by qPCR, on the linear scale"),
}
#: The success labels.
SUCCESSES = {
    "direction": ("Consec-Dir-Match", "qPCR moves the same way in most consecutive comparisons"),
    "amplitude": (
        "Ampli-Cross-Condn-Match",
        "qPCR finds at least the same change, and over the fold threshold, in most comparisons "
        "between conditions",
    ),
    "confirmed": ("", "qPCR finds the most significant change, with the same sign, at p < 0.05"),
}


def describe_variables() -> pd.DataFrame:
    """List the variables that the models use (the paper's Table 1).

    Returns
    -------
    pandas.DataFrame
        By variable: its ``role`` (input, output or success), its name ``in_paper`` and its
        ``definition``.
    """
    roles = {"input": INPUTS, "output": OUTPUTS, "success": SUCCESSES}
    rows = [(name, role, *text) for role, names in roles.items() for name, text in names.items()]
    columns = ["variable", "role", "in_paper", "definition"]
    return pd.DataFrame(rows, columns=columns).set_index("variable")
