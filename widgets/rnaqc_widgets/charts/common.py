"""Charts of an expression table that more than one method draws."""

from typing import Any

import altair as alt
import pandas as pd

from rnaqc_core import stats
from rnaqc_widgets import theme

_MAX_LABEL_COUNT = 40
# Truncate on the left, because names derived from file names differ in their suffix.
_LABEL_EXPRESSION = "truncate(datum.value, 20, 'left')"


def build_sample_axis(sample_count: int, title: str = "Sample") -> alt.Axis:
    """Build an axis of sample names, without labels if there are more than 40.

    Parameters
    ----------
    sample_count
        The number of samples on the axis.
    title
        The axis title.

    Returns
    -------
    altair.Axis
        The axis.
    """
    has_labels = sample_count <= _MAX_LABEL_COUNT
    return alt.Axis(title=title, labels=has_labels, ticks=has_labels, labelExpr=_LABEL_EXPRESSION)


def plot_boxes(statistics: pd.DataFrame, *, y_title: str, **channels: Any) -> alt.LayerChart:
    """Plot one box per sample, in the order of the table.

    Parameters
    ----------
    statistics
        The quartiles and whiskers, with one row per sample, from ``stats.box_statistics``.
    y_title
        The title of the value axis.
    **channels
        Further encodings of the boxes, such as ``color``, on any column of `statistics`.

    Returns
    -------
    altair.LayerChart
        The whiskers, boxes and medians.
    """
    base = alt.Chart(statistics.reset_index().round(4)).encode(
        x=alt.X(
            "sample:N",
            sort=None,
            axis=build_sample_axis(len(statistics)),
            scale=alt.Scale(paddingInner=0.3),
        ),
        tooltip=["sample:N", "median:Q", "iqr:Q"],
    )
    y = alt.Y("low:Q", title=y_title, scale=alt.Scale(zero=False))
    return alt.LayerChart(
        layer=[
            base.mark_rule(strokeWidth=0.6).encode(y, y2="high:Q"),
            base.mark_bar().encode(y="q1:Q", y2="q3:Q", **channels),
            base.mark_tick(color=theme.BLACK, opacity=1).encode(y="median:Q"),
        ],
        width=theme.get_plot_width(),
        height=150,
    )


def build_component_axes(components: stats.Components) -> dict[str, Any]:
    """Build the position channels of a scatter plot of the first two principal components.

    Parameters
    ----------
    components
        The components, whose explained variance goes into the axis titles.

    Returns
    -------
    dict
        The ``x`` and ``y`` arguments of ``encode``.
    """
    x_title, y_title = (
        f"{name} ({fraction:.0%} of variance)"
        for name, fraction in components.explained[:2].items()
    )
    return {"x": alt.X("PC1:Q", title=x_title), "y": alt.Y("PC2:Q", title=y_title)}
