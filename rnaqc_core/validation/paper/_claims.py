"""The claims of English et al. (2009), each compared with our result."""

from functools import partial

import pandas as pd

from rnaqc_core.claims import Claim
from rnaqc_core.validation._measure import Measurements
from rnaqc_core.validation._success import tabulate
from rnaqc_core.validation.models._bayes import learn_network
from rnaqc_core.validation.paper._experiments import PARENT_DRAW_COUNT
from rnaqc_core.validation.paper._published import (
    compare_direction_probabilities,
    reconstruct_direction_table,
    retest_improvement,
)


def paper_claims(hits: Measurements, rates: pd.DataFrame, parents: pd.DataFrame) -> list[Claim]:
    """Compare each claim of the paper with our result.

    Parameters
    ----------
    hits
        The result of :func:`select_hits`, on measurements in which every gene has qPCR.
    rates
        The result of :func:`compare_on_maqc`, with the amplitude label and the network.
    parents
        The result of :func:`count_parents` on `hits`.

    Returns
    -------
    list of Claim
        The claims, starting with those that the paper's own numbers can test.
    """
    amplitude_rates = rates[rates["success"] == "amplitude"]
    means = amplitude_rates.groupby("ranking")["success_rate"].mean()
    return [
        *_build_direction_claims(),
        *_build_improvement_claims(),
        Claim(
            "The network raises amplitude matches by 10 points or more",
            "33% to 92%",
            f"{means['random']:.0%} to {means['paper']:.0%}",
            "MAQC, eight scenarios",
            holds=bool(means["paper"] - means["random"] >= 0.1),
        ),
        *_build_variable_claims(hits, parents),
        Claim(
            "Picks among endothelial genes match in amplitude",
            "11 of 12",
            data="Needs the paper's qPCR values",
        ),
    ]


def _build_direction_claims() -> list[Claim]:
    """Test the paper's numbers for ``direction`` on the counts that were inferred from them."""
    build_claim = partial(Claim, data="Counts worked back from the paper", basis="paper")
    states, percentages = reconstruct_direction_table(), compare_direction_probabilities()
    factors = learn_network(states).edges["bayes_factor"]
    pass_count = int(states["direction"].sum())
    return [
        build_claim(
            "Probabilities of a direction match (%)",
            ", ".join(map(str, percentages["published"])),
            ", ".join(map(str, percentages["ours"])),
            holds=percentages["ours"].equals(percentages["published"]),
        ),
        build_claim(
            "Bayes factors of its parents",
            "17 and 4",
            " and ".join(f"{factor:.1f}" for factor in factors),
            holds=factors.round().tolist() == [17, 4],
        ),
        build_claim(
            "Training genes that match in direction",
            "23 of 40",
            f"{pass_count} of {len(states)}",
            holds=(pass_count, len(states)) == (23, 40),
        ),
    ]


def _build_improvement_claims() -> list[Claim]:
    """Test the significance of the improvement in the paper's Table 3."""
    build_claim = partial(Claim, data="The paper's Table 3", basis="paper")
    p_values = retest_improvement()["p_value"]
    return [
        build_claim(
            "The rise from 33% to 92% is significant",
            "yes",
            f"largest p {p_values.max():.4f}",
            holds=bool(p_values.max() < 0.05),
        ),
        build_claim(
            "Its p-value",
            "0.000005",
            f"{p_values.min():.5f} to {p_values.max():.4f}",
            holds=bool(p_values.round(6).eq(0.000005).any()),
        ),
    ]


def _build_variable_claims(hits: Measurements, parents: pd.DataFrame) -> list[Claim]:
    """Test on `hits` the claims about which variables predict success."""
    build_claim = partial(
        Claim, data=hits.source, basis="simulated" if hits.is_simulated else "other"
    )
    genes = tabulate(hits, success="amplitude")
    label_edges = parents["direction"] + parents["amplitude"]
    control_edges = parents["qpcr_mean_signal"]
    is_match = genes["direction"] > 0.5
    is_bright = genes["mean_signal"] > genes["mean_signal"].median()
    upper_rate, lower_rate = is_match[is_bright].mean(), is_match[~is_bright].mean()
    small_change_labels = genes.loc[2 ** genes["largest_change"] < 1.5, "confirmed"]
    return [
        build_claim(
            "Replicate correlation is the most informative input",
            "parent of both labels",
            f"{label_edges.idxmax()}: {label_edges.max()} edges in {PARENT_DRAW_COUNT} draws",
            holds=label_edges.idxmax() == "correlation",
        ),
        build_claim(
            "Mean signal is the input that predicts mean qPCR level",
            "its only parent",
            f"{control_edges.idxmax()}, in {control_edges.max()} of {PARENT_DRAW_COUNT} draws",
            holds=control_edges.idxmax() == "mean_signal",
        ),
        build_claim(
            "Highly expressed genes match in direction 10 points less often, or more",
            "5.6% against 80.6%",
            f"upper half {upper_rate:.0%}, lower half {lower_rate:.0%}",
            holds=bool(lower_rate - upper_rate >= 0.1),
        ),
        build_claim(
            "Changes under 1.5-fold can be validated",
            "most of the 12 picks",
            f"{small_change_labels.sum():.0f} of {len(small_change_labels)} confirmed",
            holds=bool(small_change_labels.mean() > 0.5),
        ),
    ]
