"""Test the claims of Reiche and Stadler (2007) on a benchmark."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rnaqc_core.claims import Claim
from rnaqc_core.strand.features._descriptors import STRAND_DESCRIPTORS
from rnaqc_core.strand.models._benchmark import Benchmark
from rnaqc_core.strand.models._training_set import Form
from rnaqc_core.strand.models._trials import Trials
from rnaqc_core.strand.paper._published import (
    FAILURE_RATE,
    MAX_YOUDEN_CUTOFF,
    MIRNA_ACCURACY,
    OVERALL_ACCURACY,
)

_TOLERANCE = 0.05  # on an accuracy or a rate
_MAX_CHANCE_AUC = 0.55
_MAX_LOSS_AT_HIGH_CUTOFF = 0.2


def paper_claims(benchmark: Benchmark, *, curves: pd.DataFrame | None = None) -> list[Claim]:
    """Compare the paper's claims with the results of its model on a benchmark.

    A claimed accuracy holds if the measured one is within 0.05 of it, or higher.

    Parameters
    ----------
    benchmark
        The result of :func:`load_benchmark` or :func:`fetch_benchmark`. The comparison with RNAz
        is untested on the latter.
    curves
        The result of :meth:`Benchmark.descriptor_curves`, if it is already computed.

    Returns
    -------
    list of Claim
        The twelve claims, in the order of the paper's tables and figures.
    """
    trials = benchmark.trials("paper").pooled()
    shuffled = benchmark.trials("paper", form=Form.SHUFFLED).pooled().where("positive")
    positive = trials.where("positive")
    curves = benchmark.descriptor_curves() if curves is None else curves
    claims = [
        *_evaluate_class_claims(trials, has_rnaz_scores=benchmark.has_rnaz_scores),
        *_evaluate_feature_claims(positive),
        *_evaluate_figure_claims(positive, shuffled, curves),
    ]
    return [replace(claim, data=benchmark.source) for claim in claims]


def _evaluate_class_claims(trials: Trials, *, has_rnaz_scores: bool) -> Iterator[Claim]:
    """Yield the claims of Table 1."""
    positive = trials.where("positive")
    accuracy, table = positive.accuracy(), positive.by_class()
    yield Claim(
        "Accuracy on structured alignments",
        f"{OVERALL_ACCURACY:.2f}",
        f"{accuracy:.2f}",
        holds=accuracy > OVERALL_ACCURACY - _TOLERANCE,
    )
    negative_accuracy = trials.where("not positive").accuracy()
    yield Claim(
        "Lower on the others, but mostly right",
        "0.13 to 0.85 by class",
        f"{negative_accuracy:.2f}",
        holds=0.5 < negative_accuracy < accuracy,
    )
    mirna_accuracy = float(table["A"]["miRNA"])
    yield Claim(
        "Accuracy on microRNAs",
        f"{MIRNA_ACCURACY:.2f}",
        f"{mirna_accuracy:.2f}",
        holds=mirna_accuracy > MIRNA_ACCURACY - _TOLERANCE,
    )
    accuracy_7sk = float(trials.rates(0, by="rna_class")["right"]["7SK"])
    yield Claim("7SK is called wrong", "0.04", f"{accuracy_7sk:.2f}", holds=accuracy_7sk < 0.5)
    failure_rate = len(positive.failures()) / positive.table["family"].nunique()
    yield Claim(
        "Few families fail",
        f"{FAILURE_RATE:.0%}",
        f"{failure_rate:.0%}",
        holds=failure_rate < round(FAILURE_RATE + _TOLERANCE, 3),
    )
    class_mean, rnaz_mean = table[["A", "A(RNAz)"]].mean()
    yield Claim(
        "Better than taking RNAz's likelier strand (mean of classes)",
        "0.81 against 0.57",
        f"{class_mean:.2f} against {rnaz_mean:.2f}" if has_rnaz_scores else "",
        holds=class_mean > rnaz_mean if has_rnaz_scores else None,
    )
    high_cutoff_rate = positive.rates(0.9)["right"].item()
    yield Claim(
        "Raising c to 0.9 costs few right calls",
        "0.98 to 0.91 for microRNAs",
        f"{accuracy:.2f} to {high_cutoff_rate:.2f}",
        holds=high_cutoff_rate > accuracy - _MAX_LOSS_AT_HIGH_CUTOFF,
    )


def _evaluate_feature_claims(positive: Trials) -> Iterator[Claim]:
    """Yield the claims of Table 2."""
    accuracies = positive.by_feature()["A"]
    by_rows, by_identity = accuracies["rows"], accuracies["identity"]
    yield Claim(
        "The number of rows hardly matters",
        "0.80 to 0.83",
        f"{by_rows.min():.2f} to {by_rows.max():.2f}",
        holds=bool(by_rows.max() - by_rows.min() < _TOLERANCE),
    )
    yield Claim(
        "Accuracy rises with identity",
        "0.80 to 0.90",
        f"{by_identity.iloc[0]:.2f} to {by_identity.iloc[-1]:.2f}",
        holds=by_identity.is_monotonic_increasing,
    )


def _evaluate_figure_claims(
    positive: Trials, shuffled: Trials, curves: pd.DataFrame
) -> Iterator[Claim]:
    """Yield the claims of Figures 3 to 5."""
    has_smaller_d = shuffled.table["d"].abs().mean() < positive.table["d"].abs().mean()
    yield Claim(
        "Shuffled alignments have a smaller D, yet most are still right",
        "Figure 3",
        f"{shuffled.accuracy():.2f} right",
        holds=bool(has_smaller_d) and shuffled.accuracy() > 0.5,
    )
    shuffled_curves = curves[curves["form"] == Form.SHUFFLED]
    aucs = shuffled_curves.groupby("descriptors")["auc"].first()[list(STRAND_DESCRIPTORS)]
    yield Claim(
        "Of the four descriptors, only the mean energy works after shuffling",
        "Figure 4",
        ", ".join(f"{name} {auc:.2f}" for name, auc in aucs.items()),
        holds=bool(aucs.drop("meanmfe").max() < _MAX_CHANCE_AUC < aucs["meanmfe"]),
    )
    youden = positive.roc().groupby("cutoff")["youden"].mean()
    best_cutoff = float(youden.index[int(youden.argmax())])
    yield Claim(
        "Youden's index is greatest at a small c",
        f"0.64 at c ≤ {MAX_YOUDEN_CUTOFF}",
        f"{youden.max():.2f} at c = {best_cutoff}",
        holds=best_cutoff <= MAX_YOUDEN_CUTOFF,
    )
