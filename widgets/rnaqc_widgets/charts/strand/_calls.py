"""The scatter plot of the user's scores."""

import altair as alt

from rnaqc_core import strand
from rnaqc_widgets import theme
from rnaqc_widgets.charts.strand._layers import (
    D_AXIS,
    D_SCALE,
    create_call_color,
    create_cutoff_parameter,
    draw_undecided_band,
)

_MAX_POINTS = 2000


def calls(scores: strand.Scores, cutoff: float, *, data: str) -> theme.Chart:
    """Plot `structured` against D, with the undecided interval and both thresholds.

    Parameters
    ----------
    scores
        The result of ``strand.score``.
    cutoff
        The cutoff c, in [0, 1].
    data
        A description of the input, for the subtitle.

    Returns
    -------
    Chart
        One point for each scored row, thinned evenly to at most 2,000.
    """
    table = scores.call(cutoff).dropna(subset="d")
    sample = table.iloc[:: -(-len(table) // _MAX_POINTS) or 1]
    if len(sample) < len(table):
        data += f"; an even sample of {len(sample):,} of the {len(table):,} scored"
    y_title, y_scale = "Probability of a structured RNA", alt.Scale(domain=[0, 1.04], nice=False)
    points = (
        alt.Chart(sample[["id", "d", "structured", "strand"]].round(3))
        .mark_point(size=60 if len(sample) < 200 else 14, opacity=0.8)
        .encode(
            x=alt.X("d:Q", scale=D_SCALE, axis=D_AXIS),
            y=alt.Y("structured:Q", title=y_title, scale=y_scale),
            color=create_call_color(),
            tooltip=["id:N", "d:Q", "structured:Q"],
        )
    )
    thresholds = [
        {"structured": round(scores.model.min_structured, 3), "label": "no call below"},
        {"structured": round(scores.model.locus_structured, 3), "label": "no locus below"},
    ]
    base = alt.Chart(alt.InlineData(thresholds)).encode(y="structured:Q")
    lines = base.mark_rule(strokeDash=[2, 2]), base.mark_text(dy=7).encode(text="label:N")
    return alt.LayerChart(
        layer=[draw_undecided_band(), *lines, points],
        width=theme.get_plot_width(),
        height=220,
        title=theme.title(f"Strand calls at c = {cutoff}", f"{data}; {scores.model.name} model."),
    ).add_params(create_cutoff_parameter(cutoff))
