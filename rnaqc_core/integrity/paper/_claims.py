"""The paper's claims, each evaluated against the result of the same analysis."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from rnaqc_core.claims import Claim
from rnaqc_core.integrity.paper._experiments import (
    FACTOR_MODEL,
    RATIO_MODEL,
    RIN_MODEL,
    PaperAnalysis,
)


def paper_claims(analysis: PaperAnalysis, qpcr: pd.DataFrame, *, simulated: bool) -> list[Claim]:
    """Evaluate the claims of Schroeder et al. (2006).

    Parameters
    ----------
    analysis
        The result of `analyse_paper`.
    qpcr
        The data of Figure 6, from `read_qpcr` or `simulate_qpcr`.
    simulated
        Whether `qpcr` is simulated. If so, its claim is reported as untested.

    Returns
    -------
    list of Claim
        Each claim with the published value and the value obtained here.
    """
    rin_correlation, ratio_correlation = qpcr.corr()["expression"][["rin", "ratio_28s_18s"]]
    qpcr_claim = Claim(
        "The RIN predicts real-time PCR results better than the 28S/18S ratio",
        "r = 0.52 against 0.24",
        f"r = {rin_correlation:.2f} against {ratio_correlation:.2f}",
        f"{len(qpcr)} {'simulated samples' if simulated else 'samples with qPCR values'}",
        holds=rin_correlation > ratio_correlation,
        basis="simulated" if simulated else "other",
    )
    return [*_evaluate_lane_claims(analysis), qpcr_claim]


def _evaluate_lane_claims(analysis: PaperAnalysis) -> Iterator[Claim]:
    """Yield the claims that need only traces and their labels."""
    lanes, ranking, topologies = analysis.lanes, analysis.ranking, analysis.topologies
    create_claim = partial(Claim, data=analysis.description)

    best_feature = ranking.iloc[0]
    yield create_claim(
        "The total RNA ratio is the most informative single feature",
        "first, with 79% of the entropy",
        f"{best_feature['feature']} is first, with {best_feature['alone']:.0%}",
        holds=best_feature["feature"] == "total_rna_ratio",
    )
    feature_count, hidden_count = analysis.final[["features", "hidden"]].iloc[0]
    yield create_claim(
        "The evidence is highest for a small network",
        "5 to 7 features, 2 to 5 hidden units",
        f"{feature_count} features, {hidden_count} hidden units",
        holds=5 <= feature_count <= 7 and 2 <= hidden_count <= 5,
    )
    correlation = topologies["log_evidence"].corr(topologies["mse"])
    yield create_claim(
        "Higher evidence goes with lower generalisation error (ρ under −0.7)",
        "ρ = −0.93",
        f"ρ = {correlation:.2f}".replace("-", "−"),
        holds=correlation < -0.7,
    )
    errors = analysis.comparison["mse"]
    yield create_claim(
        "The final network's cross-validation error is about 0.25",
        "MSE 0.25",
        f"MSE {errors[RIN_MODEL]:.2f}",
        holds=errors[RIN_MODEL] < 0.3,
    )
    for model, published_ratio in ((RATIO_MODEL, 40), (FACTOR_MODEL, 20)):
        error_ratio = errors[model] / errors[RIN_MODEL]
        yield create_claim(
            f"A model of the {model} alone has several times the error",
            f"about {published_ratio} times",
            f"{error_ratio:.1f} times",
            holds=error_ratio >= 2,
        )
    mean_auc = float(np.nanmean(analysis.auc))
    yield create_claim(
        "Categories are seldom confused (mean AUC above 0.95)",
        "mean AUC 0.987",
        f"mean AUC {mean_auc:.3f}",
        holds=mean_auc > 0.95,
    )
    degraded_height = lanes.loc[lanes["category"] <= 3, "band_height_28s"].median()
    intact_height = lanes.loc[lanes["category"] >= 9, "band_height_28s"].median()
    yield create_claim(
        "The 28S peak is tall in categories 9 and 10, and gone in 1 to 3",
        "largest, and zero",
        f"median height {intact_height:.2f}, and {degraded_height:.2f}",
        holds=None
        if np.isnan(degraded_height + intact_height)
        else intact_height > 0.5 and degraded_height < 0.05,
    )
