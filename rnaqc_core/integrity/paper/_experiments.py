"""The analyses of Schroeder et al. (2006), run on any table of labelled lanes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError
from rnaqc_core.integrity.models._network import fit_networks
from rnaqc_core.integrity.models._selection import (
    compare_topologies,
    mutual_information,
    select_features,
)
from rnaqc_core.integrity.models._train import (
    PAPER_FEATURES,
    PAPER_HIDDEN_COUNT,
    select_labelled_lanes,
)
from rnaqc_core.integrity.paper._categories import round_to_category
from rnaqc_core.integrity.traces._features import FEATURES
from rnaqc_core.typing import Float64Array

#: Row labels of `PaperAnalysis.comparison`.
RIN_MODEL, RATIO_MODEL, FACTOR_MODEL = "RIN features", "28S/18S ratio", "degradation factor"

_FOLD_COUNT = 10
_SPLIT_COUNT = 4  # The test set is one of this many stratified parts.


@dataclass(frozen=True, eq=False)
class PaperAnalysis:
    """The paper's tables, and the numbers behind its figures.

    Attributes
    ----------
    lanes
        The lanes used, with their ``category``, whether each is in the ``test`` set, and the
        cross-validated estimate (``rin``) of the paper's final network.
    categories
        Table 1: lanes in each category.
    ranking
        Table 2: forward selection on the training set.
    topologies
        Figures 3 and 4: evidence and cross-validation error on the training set.
    final
        The network of highest evidence and the paper's final network, with their test errors.
    comparison
        Table 3: the final features against the ratio and the degradation factor.
    roc
        Figure 5: the best category against all categories up to each lower one.
    auc
        Table 4: each category (rows) against all categories up to a lower one (columns).
    """

    lanes: pd.DataFrame
    categories: pd.DataFrame
    ranking: pd.DataFrame
    topologies: pd.DataFrame
    final: pd.DataFrame
    comparison: pd.DataFrame
    roc: pd.DataFrame
    auc: pd.DataFrame

    @property
    def description(self) -> str:
        """A short description of the data, for subtitles."""
        approximate_count = self.lanes["approximate"].sum()
        return (
            f"{len(self.lanes)} lanes ({approximate_count} from pictures), "
            "labelled with the vendor's RIN"
        )


def analyse_paper(table: pd.DataFrame, *, seed: int = 0) -> PaperAnalysis:
    """Repeat the paper's feature selection, model search and evaluation.

    Parameters
    ----------
    table
        From `public_lanes` or `features`. The vendor's RIN replaces the experts' categories.
    seed
        The seed for the test set (a quarter of each category), the folds and the initial weights.

    Returns
    -------
    PaperAnalysis
        The tables, and the data of the figures.
    """
    lanes, rin = select_labelled_lanes(table, None)
    lanes = lanes.assign(category=round_to_category(lanes["vendor_rin"])).reset_index(drop=True)
    if (category_count := lanes["category"].nunique()) < 3:
        raise InputError(
            f"table must have lanes in at least 3 RIN categories, got {category_count}"
        )
    generator = np.random.default_rng(seed)
    is_test = (
        stats.assign_stratified_folds(lanes["category"], _SPLIT_COUNT, generator=generator) == 0
    )
    lanes = lanes.assign(test=is_test, rin=_predict_out_of_fold(lanes, rin, seed))

    ranking = select_features(lanes.loc[~is_test, list(FEATURES)], rin[~is_test])
    ranked_features = ranking["feature"].tolist()
    topologies = compare_topologies(lanes.loc[~is_test, ranked_features], rin[~is_test], seed=seed)
    feature_count, hidden_count = topologies[["features", "hidden"]].iloc[
        topologies["log_evidence"].argmax()
    ]
    final_networks = {
        "chosen by evidence": _evaluate_network(
            lanes, rin, ranked_features[:feature_count], hidden_count, seed
        ),
        "the paper's final set": _evaluate_network(
            lanes, rin, list(PAPER_FEATURES), PAPER_HIDDEN_COUNT, seed
        ),
    }
    roc, auc = _compute_roc_curves(lanes)
    return PaperAnalysis(
        lanes,
        _count_categories(lanes),
        ranking,
        topologies,
        pd.DataFrame.from_dict(final_networks, orient="index").rename_axis("network"),
        _compare_measures(lanes, seed),
        roc,
        auc,
    )


def _count_categories(lanes: pd.DataFrame) -> pd.DataFrame:
    """Compute Table 1: each category's lane count and percentage of the training and test sets."""
    groups = lanes.groupby("category")
    counts = {
        "lanes": groups.size(),
        "pictures": groups["approximate"].sum(),
        "training_percent": 100 * (~lanes["test"]).groupby(lanes["category"]).sum(),
        "test_percent": 100 * groups["test"].sum(),
    }
    table = pd.DataFrame(counts).reindex(pd.RangeIndex(1, 11, name="category"), fill_value=0)
    table["training_percent"] /= (~lanes["test"]).sum()
    table["test_percent"] /= lanes["test"].sum()
    return table


def _predict_out_of_fold(lanes: pd.DataFrame, rin: Float64Array, seed: int) -> Float64Array:
    """Return cross-validated estimates of the paper's final network."""
    inputs = lanes[list(PAPER_FEATURES)].to_numpy(float)
    folds = stats.assign_folds(len(rin), _FOLD_COUNT, seed=seed)
    masks = stats.build_training_masks(folds)
    fits = fit_networks(
        inputs, rin, hidden_count=PAPER_HIDDEN_COUNT, training_masks=masks, seed=seed
    )
    estimates = np.array([network.predict(inputs) for network in fits.networks])
    return np.asarray(estimates[folds, np.arange(len(rin))].clip(1, 10))


def _evaluate_network(
    lanes: pd.DataFrame, rin: Float64Array, features: list[str], hidden_count: int, seed: int
) -> dict[str, float]:
    """Fit one topology to the training set, and return its evidence and test error."""
    inputs, is_test = lanes[features].to_numpy(float), lanes["test"].to_numpy()
    fits = fit_networks(
        inputs, rin, hidden_count=hidden_count, training_masks=~is_test[None], seed=seed
    )
    errors = fits.networks[0].predict(inputs[is_test]).clip(1, 10) - rin[is_test]
    return {
        "features": len(features),
        "hidden": hidden_count,
        "log_evidence": fits.log_evidence[0],
        "test_mse": float(np.mean(errors**2)),
    }


def _compare_measures(lanes: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Compute Table 3: the final features against the 28S/18S ratio and the degradation factor.

    The factor is undefined without an 18S band, so it is evaluated with and without such lanes.
    """
    factor = lanes[["degradation_factor"]].apply(np.log1p)
    inputs = {
        RIN_MODEL: lanes[list(PAPER_FEATURES)],
        RATIO_MODEL: lanes[["ratio_28s_18s"]].fillna(0),
        FACTOR_MODEL: factor.fillna(factor.max()),
        f"{FACTOR_MODEL}, lanes with 18S": factor.dropna(),
    }
    rows = {}
    for name, features in inputs.items():
        rin = lanes.loc[features.index, "vendor_rin"]
        topology = compare_topologies(
            features, rin, sizes=[features.shape[1]], hidden=[PAPER_HIDDEN_COUNT], seed=seed
        )
        rows[name] = {
            "lanes": len(rin),
            "relative_mi": mutual_information(features, rin),
            "log_evidence": topology["log_evidence"].item(),
            "mse": topology["mse"].item(),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def _compute_roc_curves(lanes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compute the ROC curves of Figure 5 and the AUCs of Table 4."""
    from sklearn.metrics import auc, roc_curve

    category = lanes["category"]
    categories = sorted(category.unique().tolist())
    curves, areas = [], []
    for upper in categories[1:]:
        for lower in categories[: categories.index(upper)]:
            subset = lanes[(category == upper) | (category <= lower)]
            false_positive_rate, true_positive_rate, _ = roc_curve(
                subset["category"] == upper, subset["rin"]
            )
            area = {
                "category": upper,
                "up_to": lower,
                "auc": auc(false_positive_rate, true_positive_rate),
            }
            areas.append(area)
            if upper == categories[-1] and lower in categories[-4:]:
                rates = {
                    "false_positive_rate": false_positive_rate,
                    "true_positive_rate": true_positive_rate,
                }
                curves.append(pd.DataFrame(area | rates))
    table = pd.DataFrame(areas).set_index(["category", "up_to"])["auc"].unstack()
    return pd.concat(curves, ignore_index=True), table
