"""Layers and scales that the figures and the cutoff panel share.

The cutoff is the chart parameter `c`, so that a panel can change it without redrawing.
"""

import altair as alt
import pandas as pd

from rnaqc_core import strand
from rnaqc_widgets import theme

PLUS_COLOR, MINUS_COLOR = theme.GREEN, theme.PURPLE
_CALL_SCALE = alt.Scale(domain=["+", "-", "."], range=[PLUS_COLOR, MINUS_COLOR, theme.GREY])
CALL_LABELS = "{'+': 'plus', '-': 'minus', '.': 'no call'}[datum.value]"
_OUTCOME_SCALE = alt.Scale(
    domain=["right", "undecided", "wrong"], range=[theme.BLUE, "#d0d0d0", theme.RED]
)
D_SCALE = alt.Scale(domain=[-1, 1])
D_AXIS = alt.Axis(title="D", values=[-1, -0.5, 0, 0.5, 1], grid=False)
_OVERALL_LABEL = "All families"
# A fixed domain, so that space for the labels is reserved before a live chart has data.
CLASS_SCALE = alt.Scale(domain=[_OVERALL_LABEL, *strand.CLASSES])


def create_cutoff_parameter(cutoff: float) -> alt.Parameter:
    """Create the parameter `c` that :func:`draw_undecided_band` reads."""
    return alt.param(name="c", value=cutoff)


def draw_undecided_band() -> alt.LayerChart:
    """Shade the interval from -c to c, and mark both edges."""
    base = alt.Chart(pd.DataFrame({"side": [-1, 1]})).transform_calculate(
        edge="datum.side * c", middle="0"
    )
    edge = alt.X("edge:Q", scale=D_SCALE, axis=D_AXIS)
    return alt.LayerChart(
        layer=[
            base.mark_rect(color=theme.GREY, opacity=0.17, aria=False).encode(edge, x2="middle:Q"),
            base.mark_rule(color=theme.BLACK, strokeDash=[4, 3], aria=False).encode(edge),
        ]
    )


def draw_histogram(trials: strand.Trials) -> alt.LayerChart:
    """Overlay the histograms of D for sense alignments and their reverse complements."""
    bins = trials.histogram().round(5)
    bins["RNA lies on"] = bins.pop("truth").map({1: "given strand", -1: "reverse complement"})
    strand_scale = alt.Scale(
        domain=["given strand", "reverse complement"], range=[PLUS_COLOR, MINUS_COLOR]
    )
    color = alt.Color("RNA lies on:N", scale=strand_scale, legend=alt.Legend(titleOrient="left"))
    base = alt.Chart(bins).encode(
        y=alt.Y(
            "share:Q",
            title="Share of alignments",
            axis=alt.Axis(format="%", tickCount=4, labelFlush=True),
        ),
        color=color,
    )
    bars = base.mark_rect(opacity=0.4).encode(
        x=alt.X("low:Q", scale=D_SCALE, axis=D_AXIS),
        x2="high:Q",
        y2=alt.datum(0),
        tooltip=["RNA lies on:N", "low:Q", "high:Q", alt.Tooltip("share:Q", format=".1%")],
    )
    # The outline keeps each histogram legible where the other covers it.
    outline = (
        base.transform_fold(["low", "high"], as_=["end", "edge"])
        .transform_calculate(order="datum.low + datum.edge")
        .mark_line(strokeWidth=1.2, aria=False)
        .encode(x="edge:Q", order="order:Q")
    )
    return alt.LayerChart(layer=[bars, outline])


def tabulate_outcomes(trials: strand.Trials, cutoff: float) -> pd.DataFrame:
    """Tabulate the overall and per-class rates as segments of stacked bars."""
    overall_rates = trials.rates(cutoff).set_axis([_OVERALL_LABEL])
    rates = pd.concat([overall_rates, trials.rates(cutoff, by="rna_class")])[
        _OUTCOME_SCALE["domain"]
    ]
    columns = {"share": rates.stack(), "end": rates.cumsum(axis=1).stack()}
    table = pd.concat(columns, axis=1).rename_axis(["class", "outcome"]).reset_index()
    return table.assign(start=table["end"] - table["share"]).round(4)


def draw_outcome_bars(data: pd.DataFrame | alt.NamedData) -> alt.LayerChart:
    """Draw :func:`tabulate_outcomes`; label the segments of 10% or more, and every error rate."""
    base = alt.Chart(data).encode(
        y=alt.Y("class:N", title=None, scale=CLASS_SCALE, axis=alt.Axis(ticks=False)),
        tooltip=["class:N", "outcome:N", alt.Tooltip("share:Q", format=".1%")],
    )
    axis = alt.Axis(
        title="Share of alignments", format="%", values=[0, 0.25, 0.5, 0.75, 1], domain=False
    )
    bars = base.mark_bar().encode(
        x=alt.X("start:Q", scale=alt.Scale(domain=[0, 1.1], nice=False), axis=axis),
        x2="end:Q",
        color=alt.Color("outcome:N", scale=_OUTCOME_SCALE, title=None),
    )
    labels = (
        base.transform_filter("datum.share >= 0.1 && datum.outcome != 'wrong'")
        .transform_calculate(middle="(datum.start + datum.end) / 2")
        .mark_text(fontSize=9, color=alt.expr("datum.outcome == 'undecided' ? '#222' : 'white'"))
        .encode(x="middle:Q", text=alt.Text("share:Q", format=".0%"))
    )
    error_labels = (
        base.transform_filter("datum.outcome == 'wrong'")
        .mark_text(fontSize=9, align="left", dx=3, color=theme.RED, fontWeight="bold")
        .encode(x="end:Q", text=alt.Text("share:Q", format=".0%"))
    )
    return alt.LayerChart(layer=[bars, labels, error_labels])


def create_call_color() -> alt.Color:
    """Create the colour encoding of the `strand` column."""
    legend = alt.Legend(labelExpr=CALL_LABELS, title=None, symbolOpacity=1)
    return alt.Color("strand:N", scale=_CALL_SCALE, legend=legend)
