"""The cutoff panel's chart, which combines every view that depends on the cutoff."""

from typing import Any

import altair as alt
import pandas as pd

from rnaqc_core import strand
from rnaqc_widgets import theme
from rnaqc_widgets.charts.strand._layers import (
    D_AXIS,
    D_SCALE,
    create_call_color,
    create_cutoff_parameter,
    draw_histogram,
    draw_outcome_bars,
    draw_undecided_band,
    tabulate_outcomes,
)
from rnaqc_widgets.charts.strand._layout import create_plot_title
from rnaqc_widgets.charts.strand._structures import structures

_TOP_HEIGHT, _MIDDLE_HEIGHT = 150, 234
_LABEL_WIDTH = 105


def explorer(
    trials: strand.Trials, consensus: strand.Consensus | None, *, data: str, picked: int | None
) -> theme.Chart:
    """Plot the histogram of D, the ROC curve, the rates by class, and the user's calls.

    Parameters
    ----------
    trials
        The result of ``Benchmark.trials``.
    consensus
        The structures to draw below the plots, or None.
    data
        A description of the user's input, for the title of its plot.
    picked
        The index of the row that `consensus` belongs to, or None.

    Returns
    -------
    Chart
        A chart whose cutoff-dependent values come from :func:`explorer_data`.
    """
    half_width = theme.get_plot_width(2)
    histogram = alt.layer(draw_undecided_band(), draw_histogram(trials)).properties(
        title=create_plot_title("D of known RNAs; the band is undecided"),
        width=half_width + 45,
        height=_TOP_HEIGHT,
    )
    roc = _draw_roc(trials).properties(
        title=create_plot_title("ROC curve"), width=half_width - 75, height=_TOP_HEIGHT
    )
    class_bars = draw_outcome_bars(alt.NamedData("rates")).properties(
        title=create_plot_title("Calls by class of RNA"),
        width=half_width - 35,
        height=_MIDDLE_HEIGHT,
    )
    input_calls = _draw_input_calls(picked).properties(
        title=create_plot_title(f"{data}: click to fold"),
        width=half_width - 75,
        height=_MIDDLE_HEIGHT,
    )
    rows: list[theme.Chart] = [
        alt.hconcat(*plots).resolve_scale(color="independent")
        for plots in ((histogram, roc), (class_bars, input_calls))
    ]
    if consensus is not None:
        structure_chart = structures(consensus)
        heading = f"Consensus structures of {consensus.id[:60]}"
        rows.append(
            structure_chart.properties(
                title=f"{heading} ({consensus.note})" if consensus.note else heading
            )
        )
    title = theme.title(
        "What the cutoff c costs and buys",
        f"{trials.source}; {trials.model} model, out of fold, families weighted equally.",
    )
    chart: theme.Chart = alt.vconcat(*rows, title=title).resolve_scale(color="independent")
    return chart.add_params(create_cutoff_parameter(strand.DEFAULT_CUTOFF))


def explorer_data(trials: strand.Trials, calls: pd.DataFrame, cutoff: float) -> dict[str, object]:
    """Compute the values of :func:`explorer` that depend on the cutoff.

    Parameters
    ----------
    trials
        The result of ``Benchmark.trials``.
    calls
        The rows of ``Scores.call`` to list.
    cutoff
        The cutoff c, in [0, 1].

    Returns
    -------
    dict
        The chart's parameter `c` and its named data sets.
    """
    return {
        "c": cutoff,
        "rates": tabulate_outcomes(trials, cutoff),
        "point": trials.rates(cutoff),
        "own": calls[["id", "d", "structured", "strand", "note"]].reset_index(names="row"),
    }


def _draw_roc(trials: strand.Trials) -> alt.LayerChart:
    """Draw right against wrong calls, with a marker at the current cutoff."""
    curve = trials.sweep([step / 50 for step in range(51)]).reset_index(level="cutoff").round(4)
    percent_axis = alt.Axis(format="%", tickCount=4, labelFlush=True)
    axes: dict[str, Any] = {
        "x": alt.X("wrong:Q", title="Wrong calls (false positive rate)", axis=percent_axis),
        "y": alt.Y(
            "right:Q", title="Right calls", axis=percent_axis, scale=alt.Scale(domain=[0, 1])
        ),
    }
    point = alt.Chart(alt.NamedData("point")).encode(**axes)
    label = point.transform_calculate(label="'c = ' + format(c, '.2f')").mark_text(
        fontWeight="bold",
        dx=alt.expr("c < 0.2 ? -14 : 30"),
        dy=alt.expr("c < 0.2 ? -13 : c > 0.97 ? -9 : 9"),
    )
    return alt.LayerChart(
        layer=[
            alt.Chart(curve).mark_line().encode(order="cutoff:Q", **axes),
            point.mark_point(size=110, color=theme.BLACK, opacity=1),
            label.encode(text="label:N"),
        ]
    )


def _draw_input_calls(selected_row: int | None) -> alt.LayerChart:
    """Draw D of each listed alignment as a clickable point, and circle `selected_row`."""
    # The axis encodes the row index, because ids can repeat.
    label_expression = "pluck(data('own'), 'id')[indexof(pluck(data('own'), 'row'), datum.value)]"
    axis = alt.Axis(
        title=None,
        labelExpr=label_expression,
        labelLimit=_LABEL_WIDTH,
        ticks=False,
        labelPadding=9,
        minExtent=_LABEL_WIDTH,
    )
    base = alt.Chart(alt.NamedData("own")).encode(
        x=alt.X("d:Q", scale=D_SCALE, axis=D_AXIS),
        y=alt.Y("row:O", axis=axis),
        color=create_call_color(),
        tooltip=[
            "id:N",
            alt.Tooltip("d:Q", format=".6~f"),
            alt.Tooltip("structured:Q", format=".6~f"),
            "note:N",
        ],
    )
    ring = base.transform_filter(f"datum.row == {-1 if selected_row is None else selected_row}")
    dots = base.mark_point(size=110, opacity=1, cursor="pointer")
    return alt.LayerChart(
        layer=[
            draw_undecided_band(),
            base.mark_rule(strokeWidth=2).encode(x2=alt.datum(0)),
            ring.mark_point(size=230, filled=False, opacity=1).encode(color=alt.value(theme.BLACK)),
            dots.add_params(alt.selection_point(name="pick", fields=["row"], toggle=False)),
        ]
    )
