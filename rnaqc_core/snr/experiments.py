"""The experiments behind the figures of Venet, Detours and Bersini (2012), for any study."""

from rnaqc_core.snr.paper._comparisons import Contrast, read_contrasts
from rnaqc_core.snr.paper._sample_experiments import (
    classification,
    lone_outliers,
    noisy_sample,
    sample_measures,
    shared_worst,
    summarise_classification,
    summarise_lone_outliers,
)
from rnaqc_core.snr.paper._study_experiments import (
    added_noise,
    added_outliers,
    correlations,
    count_positive_correlations,
    planted_failures,
    platform_comparison,
    study_size,
    summarise_added_outliers,
    summarise_study_size,
)

__all__ = [
    "Contrast",
    "added_noise",
    "added_outliers",
    "classification",
    "correlations",
    "count_positive_correlations",
    "lone_outliers",
    "noisy_sample",
    "planted_failures",
    "platform_comparison",
    "read_contrasts",
    "sample_measures",
    "shared_worst",
    "study_size",
    "summarise_added_outliers",
    "summarise_classification",
    "summarise_lone_outliers",
    "summarise_study_size",
]
