"""Charts of traces, on an axis that is labelled with the ladder's sizes."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from rnaqc_core import integrity
from rnaqc_widgets import theme

_MAX_LANES = 24

_SIZES = (25, 200, 500, 1000, 2000, 4000, 6000)
_SEGMENT_COLOURS = [
    theme.GREY, theme.GREEN, theme.PURPLE, theme.ORANGE, theme.BLUE, theme.YELLOW, theme.BLUE,
    theme.SKY, theme.GREY,
]  # fmt: skip


def label_lanes(result: integrity.Scores) -> list[str]:
    """Build the short unique label under which the charts show each lane.

    Parameters
    ----------
    result
        The result of :func:`rnaqc_core.integrity.score`.

    Returns
    -------
    list of str
        Each lane's number, counted from 1, and its sample, as in ``2: liver``.
    """
    names = result.lanes["sample"].tolist()
    return [f"{number}: {name[:40] or '(no name)'}" for number, name in enumerate(names, start=1)]


def build_size_axis(
    sizes: Sequence[int] = _SIZES, *, title: str | None = "Size (nt)"
) -> dict[str, Any]:
    """Return the ``axis`` and ``scale`` of a channel that encodes standard time."""
    labels = {f"{integrity.position(size):.1f}": f"{size:,}" for size in sizes}
    axis = alt.Axis(
        title=title,
        values=[float(position) for position in labels],
        labelExpr=f"{json.dumps(labels)}[format(datum.value, '.1f')]",
        labelOverlap="greedy",
        labelSeparation=3,
        grid=False,
    )
    return {"axis": axis, "scale": alt.Scale(domain=[17, 70], nice=False)}


def segmented_trace(
    trace: alt.Chart,
    segments: pd.DataFrame | alt.NamedData,
    *,
    y_title: str = "Fluorescence",
    height: int = 170,
) -> alt.LayerChart:
    """Plot a trace over its shaded segments.

    Parameters
    ----------
    trace
        A chart without a mark, whose data has the fields ``time`` and ``signal``.
    segments
        The fields ``segment``, ``start`` and ``end``, as from `Scores.segments`.
    y_title
        The title of the vertical axis.
    height
        The height of the plot in pixels.

    Returns
    -------
    altair.LayerChart
        The segments, their captions and the trace.
    """
    names = list(integrity.SEGMENTS)
    spans = alt.Chart(segments).transform_filter("datum.end > datum.start")
    bands = spans.mark_rect(opacity=0.22).encode(
        x=alt.X("start:Q", **build_size_axis()),
        x2="end:Q",
        color=alt.Color("segment:N", legend=None).scale(domain=names, range=_SEGMENT_COLOURS),
    )
    # Alternate the captions between two lines, because some are wider than their segments.
    captions = (
        spans.transform_calculate(middle="(datum.start + datum.end) / 2")
        .mark_text(baseline="bottom", dy=alt.expr(f"indexof({names}, datum.segment) % 2 * 11 - 13"))
        .encode(x="middle:Q", y=alt.value(0), text="segment:N")
    )
    line = trace.mark_line(color=theme.BLACK, strokeWidth=1).encode(
        x="time:Q", y=alt.Y("signal:Q", title=y_title).scale(nice=False, padding=4)
    )
    return alt.LayerChart(
        layer=[bands, captions, line], width=theme.get_plot_width(), height=height
    )


def electropherogram(result: integrity.Scores, lane: int = 0) -> alt.LayerChart:
    """Plot one lane's trace with its nine segments.

    Parameters
    ----------
    result
        The result of :func:`rnaqc_core.integrity.score`.
    lane
        The lane's row number in ``result.table``.

    Returns
    -------
    altair.LayerChart
        The trace, with the estimate and the note in its subtitle.
    """
    row = result.table.iloc[lane]
    signal = pd.DataFrame([result.signals[lane]], columns=integrity.AXIS, dtype=float).fillna(0)
    trace = pack_traces(signal, {0: ""}, decimals=3)
    unit = "picture, no unit" if row["approximate"] else "FU"
    chart = segmented_trace(trace, result.segments(lane).dropna(), y_title=f"Fluorescence ({unit})")
    location = result.brief["file"][lane]
    if row["file"] == integrity.SIMULATED_FILE:
        location = ""
    elif row["well"]:
        location = f"well {row['well']} of {location}"
    details = [location, row["note"]]
    if pd.notna(row["rin"]):
        interval = f"90% interval {row['rin_low']:.1f} to {row['rin_high']:.1f}"
        details.insert(0, f"Estimated RIN {row['rin']:.1f} ({interval})")
    return chart.properties(
        title=theme.title(label_lanes(result)[lane], "; ".join(filter(None, details)))
    )


def electropherograms(
    result: integrity.Scores, lanes: Sequence[int] | None = None
) -> alt.FacetChart:
    """Plot a grid of traces, each scaled to its maximum.

    Parameters
    ----------
    result
        The result of :func:`rnaqc_core.integrity.score`.
    lanes
        Row numbers in ``result.table``. The default is the first 24 lanes that have a trace.

    Returns
    -------
    altair.FacetChart
        One small plot per lane.
    """
    return facet_traces(_pack_profiles(result, lanes, points=3))


def facet_traces(chart: alt.Chart) -> alt.FacetChart:
    """Lay out a chart from `pack_traces` with one small plot per trace."""
    columns = theme.count_columns(4, min_width=90)
    width = (theme.get_plot_width() - 14 * (columns - 1)) // columns
    plots: alt.FacetChart = (
        chart.mark_line(strokeWidth=0.9)
        .encode(
            x=alt.X("time:Q", **build_size_axis((25, 500, 4000))),
            y=alt.Y("signal:Q", title="Relative signal")
            .axis(values=[0, 0.5, 1])
            .scale(domain=[-0.05, 1], nice=False, clamp=True),
        )
        .properties(width=width, height=75)
        .facet(
            alt.Facet("label:N", title=None, sort=alt.SortField("order")).header(labelLimit=width),
            columns=columns,
        )
    )
    return plots


def gel(result: integrity.Scores, lanes: Sequence[int] | None = None) -> alt.Chart:
    """Plot lanes as a gel image, each scaled to its darkest band.

    Parameters
    ----------
    result
        The result of :func:`rnaqc_core.integrity.score`.
    lanes
        Row numbers in ``result.table``. The default is the first 24 lanes that have a trace.

    Returns
    -------
    altair.Chart
        One column per lane, with small molecules at the bottom.
    """
    image: alt.Chart = (
        _pack_profiles(result, lanes, points=7)
        .transform_calculate(until="min(datum.time + 0.5, 70)")
        .mark_rect()
        .encode(
            x=alt.X("label:N", title=None, sort=alt.SortField("order"))
            .scale(paddingInner=0.18, paddingOuter=0.1)
            .axis(labelAngle=-40, labelLimit=90),
            y=alt.Y("time:Q", **build_size_axis()),
            y2="until:Q",
            color=alt.Color("signal:Q", legend=None).scale(
                type="pow", exponent=0.7, domain=[0, 1], range=["#f4f4f4", "black"], clamp=True
            ),
            tooltip=alt.Tooltip("label:N", title="Lane"),
        )
        .properties(width=theme.get_plot_width(), height=170)
    )
    return image


def pack_traces(traces: pd.DataFrame, labels: Mapping[int, str], *, decimals: int = 2) -> alt.Chart:
    """Create a chart with ``order``, ``label``, ``time`` and ``signal`` from lanes by times.

    Each trace is serialised as one string, which makes a saved notebook twenty times smaller.
    """
    start, next_time = traces.columns[:2].astype(float)
    rows = [
        {
            "order": order,
            "label": labels[lane],
            "values": " ".join(f"{value:g}" for value in values),
        }
        for order, (lane, values) in enumerate(
            zip(traces.index, traces.round(decimals).to_numpy(), strict=True)
        )
    ]
    times = f"sequence({start}, 69.99, {next_time - start:.2f})"
    chart: alt.Chart = (
        alt.Chart(alt.InlineData(rows))
        .transform_calculate(time=times, text="split(datum.values, ' ')")
        .transform_flatten(["time", "text"])
        .transform_calculate(signal="toNumber(datum.text)")
    )
    return chart


def _pack_profiles(
    result: integrity.Scores, lanes: Sequence[int] | None, *, points: int
) -> alt.Chart:
    aligned_lanes = result.lanes.index[result.lanes["start_pre"].notna()]
    selected_lanes = aligned_lanes[:_MAX_LANES].tolist() if lanes is None else lanes
    labels = dict(enumerate(label_lanes(result)))
    return pack_traces(result.profiles(selected_lanes, points=points), labels)
