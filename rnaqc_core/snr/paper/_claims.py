"""The claims of Venet, Detours and Bersini (2012), each tested against our results."""

from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from rnaqc_core.claims import Claim
from rnaqc_core.snr._study import Study
from rnaqc_core.snr.paper._sample_experiments import (
    shared_worst,
    summarise_classification,
    summarise_lone_outliers,
)
from rnaqc_core.snr.paper._study_experiments import (
    correlations,
    count_positive_correlations,
    summarise_added_outliers,
    summarise_study_size,
)


def paper_claims(
    studies: Sequence[Study],
    *,
    failures: pd.DataFrame,
    platforms: pd.DataFrame,
    platform_data: str,
    added_noise: pd.DataFrame,
    added_outliers: pd.DataFrame,
    sizes: pd.DataFrame,
    measures: Iterable[pd.DataFrame],
    ranks: pd.DataFrame,
    lone_outliers: pd.DataFrame,
) -> list[Claim]:
    """Test each claim of the paper against the tables of :mod:`rnaqc_core.snr.experiments`.

    Parameters
    ----------
    studies
        The studies that the experiments used.
    failures
        The result of ``planted_failures`` for the first of `studies`.
    platforms
        The result of ``platform_comparison`` on the NCI-60 cell lines, as in the paper.
    platform_data
        The description of the data in `platforms`.
    added_noise, added_outliers, lone_outliers
        The results of the experiments of the same names.
    sizes
        The result of ``study_size``.
    measures
        The result of ``sample_measures`` for each study.
    ranks
        The concatenated results of ``classification``.

    Returns
    -------
    list of Claim
        The ten claims. One that rests on simulated noise or faults counts as untested.
    """
    data = " and ".join(study.name for study in studies)
    is_simulated = any(study.is_simulated for study in studies)
    build_claim = partial(Claim, data=data, basis="simulated" if is_simulated else "other")
    outlier_effects = summarise_added_outliers(added_outliers)
    size_ranges = summarise_study_size(sizes)
    overlap = pd.Series([shared_worst(table) for table in measures]).mean()
    mean_ranks = summarise_classification(ranks)
    higher_fractions = summarise_lone_outliers(lone_outliers)
    return [
        Claim(
            "Broken normalisation lowers a study's SNR",
            "near 0; 0.38 to 0.23 for batches",
            _format_values(failures["snr_plain"], "z.2f"),
            f"{studies[0].name}, simulated faults",
            basis="simulated",
        ),
        _build_platform_claim(platforms, platform_data),
        Claim(
            "Noise lowers SNR and significance together (Figure 2)",
            "r over 0.9",
            _format_values(correlations(added_noise)["r"], ".2f"),
            f"{data}, simulated noise",
            basis="simulated",
        ),
        build_claim(
            "Biological outliers raise a study's SNR (Figure 3)",
            "a rise in both studies",
            _format_values(outlier_effects, "+.3f"),
            holds=outlier_effects.min() > -0.01 and outlier_effects.max() > 0.01,
        ),
        build_claim(
            "Disattenuation removes most of the effect of size (Figure 4)",
            "to a large extent",
            f"range over sizes: {_format_values(size_ranges, '.2f')}",
            holds=size_ranges["disattenuated"] < size_ranges["plain"] / 2,
        ),
        build_claim(
            "The worst samples are also found by other measures (Tables 1 and 2)",
            "good agreement on the worst",
            f"{overlap:.0%} of the worst five are among the ten worst by RLE or MDQC",
            holds=overlap > 0.5,
        ),
        build_claim(
            "Low-SNR samples are harder to classify (Figure 5)",
            "mean rank below chance",
            f"{mean_ranks['low SNR']:.2f} for the worst five",
            holds=mean_ranks["low SNR"] < 0.5,
        ),
        build_claim(
            "SNAGEE finds them better than other measures (Figure 5)",
            "best or equal best",
            _format_values(mean_ranks.drop("high SNR"), ".2f"),
            holds=mean_ranks["low SNR"] <= mean_ranks[["RLE", "MDQC"]].min(),
        ),
        build_claim(
            "A lone biological outlier gets a higher SNR (Figure 6)",
            "in most classes",
            _format_values(higher_fractions, ".0%"),
            holds=(higher_fractions > 0.5).mean() > 0.5,
        ),
        Claim("Study SNR and GNUSE hardly overlap", "very little overlap", data="needs CEL files"),
    ]


def _build_platform_claim(platforms: pd.DataFrame, data: str) -> Claim:
    """Test Figure 1's claim on the four tissues with the most differential genes."""
    r = correlations(platforms).nlargest(4, "most_deg_percent")["r"]
    positive_count, tissue_count = count_positive_correlations(platforms)
    return Claim(
        "Across platforms, SNR follows significance (Figure 1)",
        "r 0.72 to 0.98 in four tissues",
        f"r {r.min():.2f} to {r.max():.2f}; as measured, positive in {positive_count} of "
        f"{tissue_count} tissues",
        data,
        r.min() > 0.5,
        "simulated" if platforms["noise"].gt(0).any() else "paper",
    )


def _format_values(values: pd.Series, format_spec: str) -> str:
    """Format `values` as ``label value; label value``."""
    return "; ".join(f"{label} {value:{format_spec}}" for label, value in values.items())
