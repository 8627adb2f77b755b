"""The prose of the `integrity` report."""

from rnaqc_core import integrity
from rnaqc_core.integrity import ScoreSource
from rnaqc_widgets.reports._text import SCHROEDER, join_sentences


def describe_methods(scores: integrity.Scores) -> str:
    """Describe how the lanes were scored, for a Methods section.

    Parameters
    ----------
    scores
        The result of :func:`rnaqc_core.integrity.score`.

    Returns
    -------
    str
        One paragraph, which mentions only the steps that these lanes needed.
    """
    lanes = scores.table
    sources = set(map(ScoreSource, scores.verdict_scores.dropna(subset="score")["score_source"]))
    vendor_scores = sorted(source.abbreviation for source in sources - {ScoreSource.ESTIMATE})
    has_dv200 = lanes["dv200"].notna().any()
    return join_sentences(
        "RNA integrity was assessed with rnaqc",
        lanes["approximate"].any() and "Traces in PDF reports were digitised from their plots",
        has_dv200
        and "Electropherograms were aligned to the lower marker, sized and corrected for baseline",
        lanes["rin"].notna().any()
        and "For Bioanalyzer total-RNA lanes without a critical anomaly, the RNA integrity number "
        f"(RIN) was estimated from features of the nine segments of {SCHROEDER}, with the "
        f"{scores.model} model",
        bool(vendor_scores)
        and f"Verdicts used the instrument software's {' or '.join(vendor_scores)}"
        + " where there was no estimate from an exact trace" * (ScoreSource.ESTIMATE in sources),
        has_dv200
        and "DV200 is the percentage of the RNA's area after the marker that lies above 200 nt",
    )
