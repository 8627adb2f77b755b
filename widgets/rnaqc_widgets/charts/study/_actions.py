"""The chart of each sample's action."""

import altair as alt
import pandas as pd

from rnaqc_core.study import Action
from rnaqc_widgets import theme

# The colour and the shape of each action's points.
_ACTION_STYLES = {
    Action.KEEP: (theme.BLUE, "circle"),
    Action.CHECK: (theme.GREY, "square"),
    Action.REPEAT_ASSAY: (theme.ORANGE, "triangle"),
    Action.DROP_OR_REEXTRACT: (theme.RED, "cross"),
}
_AXIS_TITLES = {
    "rin": "RNA integrity (RIN or the vendor's score)",
    "noise": "Noise score of the expression",
}
_MAX_LABELS = 12


def actions(table: pd.DataFrame | alt.NamedData, columns: pd.Index, *, data: str) -> theme.Chart:
    """Draw each sample's integrity against its noise score, marked by action.

    With only one of the two measures, the vertical axis is the group, or else the action.

    Parameters
    ----------
    table
        A result of :meth:`rnaqc_core.study.Overview.table` with ``sample`` as a column, or the
        named data set that will hold it.
    columns
        The columns of that table.
    data
        The name of the data, for the subtitle.

    Returns
    -------
    altair.LayerChart
        The points, with the names of the samples that need an action if there are at most 12.
    """
    axes = [(f"{name}:Q", title) for name, title in _AXIS_TITLES.items() if name in columns]
    has_both_measures = len(axes) == len(_AXIS_TITLES)
    x_field, x_title = axes[0] if axes else ("count():Q", "Samples")
    x = alt.X(x_field, title=x_title)
    if "rin" in columns:
        x = x.scale(domain=[1, 10]).axis(tickMinStep=1)
    if has_both_measures:
        y = alt.Y(axes[1][0], title=axes[1][1])
    else:
        y = alt.Y("group:N" if "group" in columns else "action:N")

    domain = [action.value for action in _ACTION_STYLES]
    colours, shapes = zip(*_ACTION_STYLES.values(), strict=True)
    legend = alt.Legend(title=None, columns=2 * theme.count_columns(2))
    points = (
        alt.Chart()
        .mark_point(size=70, opacity=0.9)
        .encode(
            x,
            y,
            alt.Color("action:N", legend=legend).scale(domain=domain, range=list(colours)),
            alt.Shape("action:N", legend=legend).scale(domain=domain, range=list(shapes)),
            tooltip=["sample:N", "action:N"] if axes else ["action:N"],
        )
    )
    labels = (
        alt.Chart()
        .mark_text(align="right", dx=-8, limit=90)
        .encode(x, y, text="sample:N")
        .transform_filter(alt.datum.action != Action.KEEP.value)
        .transform_joinaggregate(label_count="count()")
        .transform_filter(alt.datum.label_count <= _MAX_LABELS)
    )
    return alt.LayerChart(
        data=table,
        # On a single quantitative axis, the labels would overlap.
        layer=[points, labels] if has_both_measures else [points],
        title=theme.title("What to do with each sample", data),
        width=theme.get_plot_width(),
    )
