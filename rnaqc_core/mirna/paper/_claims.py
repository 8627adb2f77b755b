"""The paper's claims, evaluated on real arrays."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from rnaqc_core.claims import Claim
from rnaqc_core.mirna._compare import Comparison
from rnaqc_core.mirna.datasets._shipped import measured_comparisons
from rnaqc_core.mirna.paper._published import DETECTED_COUNT, MIRNA_COUNT, SERIES


class _Study(NamedTuple):
    """A real study's name, its rows of :func:`stack_comparisons` by method, and its GEO series."""

    name: str
    summary: pd.DataFrame
    geo_series: str | None = None


class _Hypothesis(NamedTuple):
    """A claim, and the predicate that tests it on one `measure` of some `methods`."""

    claim: str
    published: str
    measure: str
    methods: tuple[str, ...]
    predicate: Callable[[pd.Series], object]


_ALL_METHODS = ("rma", "rma-bg", "quantile", "p75")
_HYPOTHESES = (
    _Hypothesis(
        "RMA without background correction has the lowest SD",
        "Figures 1, 2",
        "sd_all",
        _ALL_METHODS,
        lambda sd: sd.idxmin() == "rma",
    ),
    _Hypothesis(
        "The 75th percentile has the highest SD",
        "Figure 1",
        "sd_all",
        _ALL_METHODS,
        lambda sd: sd.idxmax() == "p75",
    ),
    _Hypothesis(
        "Quantile normalisation has a lower SD than the 75th percentile",
        "Figures 1, 2",
        "sd_all",
        ("quantile", "p75"),
        lambda sd: sd.idxmin() == "quantile",
    ),
    _Hypothesis(
        "Background correction raises RMA's SD",
        "Figures 1, 2",
        "sd_all",
        ("rma", "rma-bg"),
        lambda sd: sd.idxmin() == "rma",
    ),
    _Hypothesis(
        "Quantile and corrected RMA have about the same SD (within 25%)",
        "Figure 1",
        "sd_all",
        ("rma-bg", "quantile"),
        lambda sd: sd.max() < 1.25 * sd.min(),
    ),
    _Hypothesis(
        "For bright miRNAs, quantile and both RMAs agree (within 25%)",
        "Figure 1",
        "sd_bright",
        _ALL_METHODS[:3],
        lambda sd: sd.max() < 1.25 * sd.min(),
    ),
    _Hypothesis(
        "Quantile normalisation centres RLE better than the 75th percentile",
        "Figure 3",
        "rle_shift",
        ("quantile", "p75"),
        lambda shift: shift.idxmin() == "quantile",
    ),
    _Hypothesis(
        "RMA without background correction has the narrowest RLE",
        "Figure 3",
        "rle_iqr",
        _ALL_METHODS,
        lambda iqr: iqr.idxmin() == "rma",
    ),
    _Hypothesis(
        "RMA's precision helps to find dim miRNAs (calls at 5% FDR)",
        "suggested, not tested",
        "calls_dim",
        ("rma", "quantile"),
        lambda calls: calls["rma"] > calls["quantile"],
    ),
)


def paper_claims(comparisons: Iterable[Comparison] = ()) -> list[Claim]:
    """Evaluate each claim of the paper on each real study that can test it.

    Parameters
    ----------
    comparisons
        Results of :func:`compare_methods`. They add to :func:`measured_comparisons`, or replace
        the study of the same name. Simulated ones are ignored, because they cannot confirm a claim.

    Returns
    -------
    list of Claim
        One for each claim and study.
    """
    studies = {
        str(name): _Study(str(name), table.droplevel("study"))
        for name, table in measured_comparisons().groupby("study", sort=False)
    }
    for comparison in comparisons:
        if not comparison.is_simulated:
            summary = stack_comparisons([comparison]).droplevel("study")
            studies[comparison.name] = _Study(comparison.name, summary, comparison.geo_series)
    claims = [
        _evaluate_hypothesis(hypothesis, study)
        for hypothesis in _HYPOTHESES
        for study in studies.values()
        if set(hypothesis.methods) <= set(study.summary.index)
    ]
    return [*claims, _evaluate_detected_count(list(studies.values()), studies["dd.micro"])]


def stack_comparisons(comparisons: Iterable[Comparison]) -> pd.DataFrame:
    """Combine the summaries of `comparisons` in the format of :func:`measured_comparisons`."""
    summaries = {
        comparison.name: comparison.summary.assign(
            detected=comparison.detected, mirnas=comparison.mirnas
        )
        for comparison in comparisons
    }
    return pd.concat(summaries, names=["study"])


def _evaluate_hypothesis(hypothesis: _Hypothesis, study: _Study) -> Claim:
    """Apply the predicate of `hypothesis` to the summary of `study`."""
    values = study.summary.loc[list(hypothesis.methods), hypothesis.measure]
    return Claim(
        hypothesis.claim,
        hypothesis.published,
        ", ".join(f"{method} {round(value, 3):g}" for method, value in values.items()),
        study.name,
        bool(hypothesis.predicate(values)),
        "paper" if study.geo_series in SERIES.values() else "other",
    )


def _evaluate_detected_count(studies: Sequence[_Study], fallback: _Study) -> Claim:
    """Test the detected count on dat1; without dat1, report that of `fallback` as untested."""
    dat1 = next((study for study in studies if study.geo_series == SERIES["dat1"]), None)
    detected_count, mirna_count = (dat1 or fallback).summary[["detected", "mirnas"]].iloc[0]
    return Claim(
        "miRNAs detected in stem cells or fibroblasts",
        f"{DETECTED_COUNT} of {MIRNA_COUNT}",
        f"{detected_count} of {mirna_count}",
        dat1.name if dat1 else f"{fallback.name} (other samples)",
        bool(detected_count == DETECTED_COUNT) if dat1 else None,
        "paper" if dat1 else "other",
    )
