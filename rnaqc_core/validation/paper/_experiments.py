"""The paper's figures and tables on other data, and evaluations where every gene has qPCR."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.base import clone

from rnaqc_core.errors import InputError
from rnaqc_core.validation._measure import HIT_P_VALUE, Measurements
from rnaqc_core.validation._performance import (
    PROBABILITY_DECIMALS,
    Model,
    collect_scores,
    compute_baseline_scores,
    success_rate,
)
from rnaqc_core.validation._result import Ranking
from rnaqc_core.validation._success import tabulate
from rnaqc_core.validation._variables import INPUTS, Success
from rnaqc_core.validation.datasets._shipped import PLATFORM_NAMES, PLATFORMS, Platform, load_maqc
from rnaqc_core.validation.models._margins import MarginModel
from rnaqc_core.validation.models._network import NetworkModel

#: The platform and the largest fold change of each set of hits. Agilent has too few hits under
#: 1.5-fold to draw 40 from.
SCENARIOS: tuple[tuple[Platform, float], ...] = tuple(
    (platform, max_fold)
    for platform in PLATFORMS
    for max_fold in (np.inf, 2.0, 1.5)
    if (platform, max_fold) != ("agilent", 1.5)
)
#: The number of networks that :func:`count_parents` fits.
PARENT_DRAW_COUNT = 100


def select_hits(measured: Measurements, *, max_fold: float = np.inf) -> Measurements:
    """Select the genes with p < 0.01 in a comparison between conditions.

    Parameters
    ----------
    measured
        The result of :func:`measure` or :func:`load_maqc`.
    max_fold
        Exclude the genes whose fold change reaches this in any such comparison.

    Returns
    -------
    Measurements
        The selected genes.
    """
    genes = tabulate(measured)
    is_hit = (genes["p_value"] < HIT_P_VALUE) & (genes["largest_change"] < np.log2(max_fold))
    return measured.select_genes(genes.index[is_hit])


def choose_examples(measured: Measurements) -> pd.DataFrame:
    """Choose three tested genes like those of the paper's Figure 3.

    They are the genes nearest 1.6-fold that match best in direction, nearest 2.4-fold that match
    best in amplitude, and nearest 2.5-fold that match worst in both.

    Parameters
    ----------
    measured
        The result of :func:`measure` or :func:`load_maqc`.

    Returns
    -------
    pandas.DataFrame
        By gene: ``direction``, ``amplitude``, ``largest_change`` and the ``outcome`` that it shows.
    """
    genes = tabulate(measured).dropna(subset=["direction", "amplitude"])
    criteria = {
        "Best direction": (-genes["direction"], 1.6),
        "Best amplitude": (-genes["amplitude"], 2.4),
        "Worst in both": (genes["direction"] + genes["amplitude"], 2.5),
    }
    outcomes: dict[str, str] = {}
    for outcome, (costs, fold) in criteria.items():
        distances = (genes["largest_change"] - np.log2(fold)).abs()
        keys = pd.DataFrame({"cost": costs, "distance": distances}).drop(index=list(outcomes))
        outcomes[keys.sort_values(["cost", "distance"]).index[0]] = outcome
    examples = genes.loc[list(outcomes), ["direction", "amplitude", "largest_change"]]
    return examples.assign(outcome=list(outcomes.values()))


def count_outcomes(measured: Measurements, sets: Mapping[str, pd.Index]) -> pd.DataFrame:
    """Count the columns of the paper's Tables 2 and 3 in sets of genes.

    Parameters
    ----------
    measured
        The result of :func:`measure` or :func:`load_maqc`.
    sets
        The gene names of each set, by the name of its row.

    Returns
    -------
    pandas.DataFrame
        Counts as text, such as ``6/18 (33%)``. ``cross`` and ``baseline`` are the genes with
        p < 0.01 in a comparison of that kind. ``direction`` and ``amplitude`` are those that pass,
        among the genes of the set that have qPCR.
    """
    is_hit = measured.expression.p_value < HIT_P_VALUE
    names = measured.comparisons.groupby("kind")["name"].agg(list)
    shares = tabulate(measured)[["direction", "amplitude"]]
    outcomes = (shares > 0.5).astype(float).mask(shares.isna())
    for kind in ("baseline", "cross"):
        outcomes.insert(0, kind, is_hit[names.get(kind, [])].any(axis="columns"))
    rows = {name: outcomes.loc[genes].apply(_format_share) for name, genes in sets.items()}
    return pd.DataFrame(rows).T.rename_axis("genes")


def count_parents(measurements: Measurements, *, tested: int = 40) -> pd.DataFrame:
    """Count how often each input becomes a parent, in networks of 100 random sets of genes.

    Parameters
    ----------
    measurements
        Measurements in which every gene has qPCR, as in :func:`load_maqc`.
    tested
        The number of training genes in each set.

    Returns
    -------
    pandas.DataFrame
        The number of networks with an edge from each input variable to ``direction``,
        ``amplitude`` and ``qpcr_mean_signal``.
    """
    genes = tabulate(measurements, success="amplitude")
    networks = (
        NetworkModel("amplitude").fit(genes.sample(tested, random_state=seed)).network_
        for seed in range(PARENT_DRAW_COUNT)
    )
    edges = pd.concat([network.edges for network in networks], ignore_index=True)
    return pd.crosstab(edges["parent"], edges["child"]).reindex(
        pd.Index(list(INPUTS), name="parent"),
        columns=["direction", "amplitude", "qpcr_mean_signal"],
        fill_value=0,
    )


def evaluate_picks(ranking: Ranking, genes: pd.DataFrame) -> pd.Series:
    """Compute how often the picks pass, where the untested genes' qPCR results are only masked.

    Parameters
    ----------
    ranking
        The result of :func:`rank` on measurements from :meth:`Measurements.reveal`.
    genes
        The result of :func:`tabulate` on the unmasked measurements, for the same label.

    Returns
    -------
    pandas.Series
        The share of the picks that pass, for the model and for each baseline ranking.
    """
    candidates = genes.join(ranking.table["probability"]).dropna(subset=["probability", "passed"])
    if candidates.empty:
        raise InputError("genes has no qPCR result for any gene in ranking.table")
    rates = {
        name: success_rate(scores, candidates["passed"], ranking.picks)
        for name, scores in collect_scores(candidates).items()
    }
    return pd.Series(rates, name="success_rate").rename_axis("ranking")


def compare_methods(
    genes: pd.DataFrame,
    models: Mapping[str, Model],
    *,
    tested: int = 40,
    picks: int = 12,
    draws: int = 200,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare models and baseline rankings on data in which every gene has qPCR, as in MAQC.

    Each draw trains on random genes, picks the best of the others, and counts the picks that pass.

    Parameters
    ----------
    genes
        The result of :func:`tabulate`. Rows without a label are left out.
    models
        Models by name. They are cloned, and stay unchanged.
    tested, picks
        The number of training genes and of picks in each draw.
    draws, seed
        The number of draws, and their random seed.

    Returns
    -------
    pandas.DataFrame
        For each model and baseline ranking: the mean ``success_rate``, its ``standard_error`` over
        the draws, and the share of draws in which every gene had the same score (``flat``).
    """
    genes = genes.dropna(subset="passed")
    if len(genes) < tested + picks:
        raise InputError(
            f"tested={tested} and picks={picks} need {tested + picks} labelled genes, "
            f"got {len(genes)}"
        )
    estimators = {name: clone(model, safe=False) for name, model in models.items()}
    generator = np.random.default_rng(seed)
    rows = []
    for _ in range(draws):
        order = generator.permutation(len(genes))
        training, candidates = genes.iloc[order[:tested]], genes.iloc[order[tested:]]
        model_scores = {
            name: estimator.fit(training).probability(candidates).round(PROBABILITY_DECIMALS)
            for name, estimator in estimators.items()
        }
        for name, scores in (model_scores | compute_baseline_scores(candidates)).items():
            rate = success_rate(scores, candidates["passed"], picks)
            rows.append((name, rate, not np.ptp(scores)))
    table = pd.DataFrame(rows, columns=["ranking", "rate", "flat"])
    return table.groupby("ranking", sort=False).agg(
        success_rate=("rate", "mean"), standard_error=("rate", "sem"), flat=("flat", "mean")
    )


def compare_on_maqc(
    *,
    labels: Sequence[Success] = ("amplitude", "confirmed"),
    network: bool = True,
    tested: int = 40,
    draws: int = 200,
    platforms: Mapping[Platform, Measurements] | None = None,
) -> pd.DataFrame:
    """Run :func:`compare_methods` on eight sets of MAQC hits, by platform and largest fold change.

    Parameters
    ----------
    labels
        The success labels to evaluate.
    network
        Whether to evaluate the paper's network as well as the default model.
    tested, draws
        The number of training genes, and of draws.
    platforms
        Other measurements of the three platforms, in place of the shipped ones.

    Returns
    -------
    pandas.DataFrame
        The rows of :func:`compare_methods` for each ``success`` label, ``platform`` and set of
        ``hits``, with the number of ``genes`` in the set.
    """
    platforms = platforms or {platform: load_maqc(platform) for platform in PLATFORMS}
    results = {}
    for platform, max_fold in SCENARIOS:
        hits = select_hits(platforms[platform], max_fold=max_fold)
        for success in labels:
            models: dict[str, Model] = {"default": MarginModel(success)}
            if network:
                models["paper"] = NetworkModel(success)
            genes = tabulate(hits, success=success)
            rates = compare_methods(genes, models, tested=tested, draws=draws)
            subset = "all hits" if np.isinf(max_fold) else f"under {max_fold:g}-fold"
            results[success, PLATFORM_NAMES[platform], subset] = rates.assign(genes=len(genes))
    return pd.concat(results, names=["success", "platform", "hits"]).reset_index()


def _format_share(outcomes: pd.Series) -> str:
    """Format the number of passes among the non-missing `outcomes`."""
    pass_count, count = outcomes.sum(), outcomes.count()
    return f"{pass_count:.0f}/{count} ({pass_count / count:.0%})" if count else "not tested"
