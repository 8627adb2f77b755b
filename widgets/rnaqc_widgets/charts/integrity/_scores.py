"""Charts of the lanes' scores and their pass thresholds."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from rnaqc_core import integrity
from rnaqc_widgets import theme
from rnaqc_widgets.charts.integrity._traces import label_lanes

_MAX_ROWS = 48
_VERDICT_COLOUR = alt.Color("verdict:N", title="Verdict").scale(
    domain=["pass", "fail"], range=[theme.BLUE, theme.RED]
)
_SCORE_SCALE = alt.Scale(domain=[1, 10], nice=False, zero=False, padding=8)
_SCORE_AXIS = alt.Axis(title="Integrity score", values=list(range(1, 11)), format="d")


def thresholds(result: integrity.Scores) -> alt.LayerChart:
    """Plot each scored lane's score against its DV200.

    Lanes without a trace have no DV200, and are drawn below zero.

    Parameters
    ----------
    result
        The result of :func:`rnaqc_core.integrity.score`.

    Returns
    -------
    altair.LayerChart
        A chart whose parameters ``min_rin`` and ``min_dv200`` move the thresholds and recolour
        the lanes.
    """
    points = (
        result.verdict_scores[["score", "score_name"]]
        .assign(label=label_lanes(result), dv200=result.table["dv200"])
        .dropna(subset="score")
    )
    # Keep one of each set of overlapping points, to limit the size of the chart.
    binned_points = points.assign(dv200_bin=points["dv200"] // 1)
    points = points[~binned_points.duplicated(["score", "score_name", "dv200_bin"])]
    pass_condition = "datum.score >= min_rin && (!isValid(datum.dv200) || datum.dv200 >= min_dv200)"
    dots = (
        alt.Chart(points)
        .transform_calculate(
            verdict=f"{pass_condition} ? 'pass' : 'fail'",
            height="isValid(datum.dv200) ? datum.dv200 : -6",
        )
        .mark_point(size=55, opacity=0.8)
        .encode(
            x=alt.X("score:Q", axis=_SCORE_AXIS, scale=_SCORE_SCALE),
            y=alt.Y("height:Q", title="DV200 (%)").scale(domain=[-10, 104], nice=False),
            color=_VERDICT_COLOUR,
            shape=alt.Shape("score_name:N", title="Score"),
            tooltip=["label:N", "score:Q", "score_name:N", "dv200:Q"],
        )
    )
    threshold_rules = (
        alt.Chart(alt.InlineData([{}]))
        .transform_calculate(score="min_rin", height="min_dv200")
        .mark_rule(strokeDash=[4, 3], color=theme.BLACK)
    )
    return alt.LayerChart(
        layer=[threshold_rules.encode(x="score:Q"), threshold_rules.encode(y="height:Q"), dots],
        width=theme.get_plot_width(),
        height=150,
    ).add_params(
        alt.param("min_rin", value=result.min_rin), alt.param("min_dv200", value=result.min_dv200)
    )


def estimates(result: integrity.Scores, lanes: Sequence[int] | None = None) -> alt.LayerChart:
    """Plot the estimates and their 90% intervals with the vendor's scores.

    Parameters
    ----------
    result
        The result of :func:`rnaqc_core.integrity.score`.
    lanes
        Row numbers in ``result.table``. The default is the first 48.

    Returns
    -------
    altair.LayerChart
        One row per lane, and a dashed rule at the threshold.
    """
    table = result.table.assign(label=label_lanes(result))
    table = table.head(_MAX_ROWS) if lanes is None else table.iloc[list(lanes)]
    names = {source.value: source.label for source in integrity.ScoreSource}
    scores = (
        table.rename(columns=names).melt("label", list(names.values()), "kind", "score").dropna()
    )
    y = alt.Y("label:N", title=None).scale(domain=table["label"].tolist()).axis(labelLimit=110)
    kinds = [kind for kind in names.values() if kind in set(scores["kind"])]
    intervals = alt.Chart(table[["label", "rin_low", "rin_high"]].dropna()).mark_rule(
        color=theme.SKY, strokeWidth=4
    )
    x = alt.X("score:Q", axis=_SCORE_AXIS, scale=_SCORE_SCALE)
    dots = alt.Chart(scores.round(1)).mark_point(size=45, opacity=1)
    return alt.LayerChart(
        layer=[
            alt.Chart(pd.DataFrame({"score": [result.min_rin]}))
            .mark_rule(strokeDash=[4, 3])
            .encode(x),
            intervals.encode(y, x="rin_low:Q", x2="rin_high:Q"),
            dots.encode(
                x,
                y,
                color=alt.Color("kind:N", title=None).scale(domain=kinds),
                shape=alt.Shape("kind:N", title=None).scale(domain=kinds),
                tooltip=["label:N", "kind:N", "score:Q"],
            ),
        ],
        width=theme.get_plot_width() - 60,
        height=15 * len(table),
    )
