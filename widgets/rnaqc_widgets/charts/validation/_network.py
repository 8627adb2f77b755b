"""The Bayesian network as an arc diagram, whose node positions do not depend on its edges."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from rnaqc_core import validation
from rnaqc_widgets import theme

_HEIGHT = 325
_BOX_WIDTH = 146
_VARIABLES = validation.describe_variables()[["role", "definition"]]
_FILLS = {"input": "white", "output": theme.LIGHT_GREY, "success": theme.BLACK}


def network(learnt: validation.Network, *, data: str) -> theme.Chart:
    """Draw the variables, and each edge's sign and Bayes factor (the paper's Figure 4).

    Parameters
    ----------
    learnt
        The network of a fitted :class:`rnaqc_core.validation.NetworkModel`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    width = min(theme.get_plot_width() + 45, 480)
    view = network_view(network_shapes(learnt, width), width)
    legend = "White: inputs. Grey: qPCR. Black: success. Numbers are Bayes factors."
    return view.properties(title=theme.title("What the network learnt", f"{data}. {legend}"))


def network_shapes(learnt: validation.Network, width: int) -> dict[str, pd.DataFrame]:
    """Compute the positions of a network's nodes and arcs.

    Parameters
    ----------
    learnt
        The network of a fitted :class:`rnaqc_core.validation.NetworkModel`.
    width
        The width of the chart, in pixels.

    Returns
    -------
    dict of str to pandas.DataFrame
        The ``nodes`` and the points of the ``arcs``, in pixels.
    """
    row_height = _HEIGHT / len(learnt.nodes)
    factors = learnt.nodes["bayes_factor"].to_dict()
    y = {name: row_height * (index + 0.5) for index, name in enumerate(learnt.parents)}
    nodes = _VARIABLES.loc[list(y)].assign(
        y=np.round(list(y.values()), 2),
        factor=[
            _format_bayes_factor(factors[name]) if parents else ""
            for name, parents in learnt.parents.items()
        ],
    )
    fractions = np.linspace(0, 1, 13)
    edges = learnt.edges.to_numpy()
    max_span = max([4 * row_height, *(y[child] - y[parent] for parent, child, *_ in edges)])
    width_per_span = (width - _BOX_WIDTH - 50) / max_span
    points = []
    for parent, child, sign, factor in edges:
        # Edges leave below a box's middle and arrive above it, so that they do not merge.
        top, bottom = y[parent] + 4, y[child] - 4
        xs = _BOX_WIDTH + 4 + (18 + width_per_span * (bottom - top)) * np.sin(np.pi * fractions)
        ys = top + (bottom - top) * (1 - np.cos(np.pi * fractions)) / 2
        edge = (
            f"{parent} → {child}",
            sign,
            f"{sign.replace('-', '−')}{_format_bayes_factor(factor)}",
        )
        points += [(*edge, *point) for point in np.c_[fractions, xs, ys].round(2)]
    arcs = pd.DataFrame(points, columns=["edge", "sign", "label", "along", "x", "y"])
    return {"nodes": nodes.reset_index(), "arcs": arcs}


def network_view(shapes: Mapping[str, Any], width: int) -> alt.LayerChart:
    """Draw a network's nodes and arcs, without a title.

    Parameters
    ----------
    shapes
        The result of :func:`network_shapes`, or named data sets that will hold its tables.
    width
        The width of the chart, in pixels.

    Returns
    -------
    altair.LayerChart
        The chart.
    """
    y = alt.Y("y:Q", scale=alt.Scale(domain=[_HEIGHT, 0], nice=False), axis=None)
    x = alt.X("x:Q", scale=alt.Scale(domain=[0, width], nice=False), axis=None)
    signs = alt.Scale(domain=["+", "-"], range=[theme.BLUE, theme.RED])
    arcs = alt.Chart(shapes["arcs"]).encode(
        x, y, color=alt.Color("sign:N", scale=signs, legend=None)
    )
    labels = arcs.transform_filter("datum.along == 0.5").encode(text="label:N", tooltip="edge:N")
    nodes = alt.Chart(shapes["nodes"]).encode(y, tooltip=["variable:N", "definition:N"])
    fills = alt.Scale(domain=list(_FILLS), range=list(_FILLS.values()))
    text_colour = alt.expr(f"datum.role == 'success' ? 'white' : '{theme.BLACK}'")
    return alt.LayerChart(
        layer=[
            arcs.mark_line(strokeWidth=1.2, interpolate="catmull-rom").encode(
                detail="edge:N", order="along:Q"
            ),
            arcs.transform_filter("datum.along == 1").mark_point(
                shape="triangle-left", size=60, opacity=1
            ),
            labels.mark_text(stroke="white", strokeWidth=4, fontWeight="bold"),
            labels.mark_text(fontWeight="bold"),
            nodes.mark_bar(orient="horizontal", size=19, cornerRadius=3, stroke=theme.GREY).encode(
                x=alt.value(0),
                x2=alt.value(_BOX_WIDTH),
                fill=alt.Fill("role:N", scale=fills, legend=None),
            ),
            nodes.mark_text(x=5, align="left", color=text_colour).encode(text="variable:N"),
            nodes.mark_text(
                x=_BOX_WIDTH - 5, align="right", color=text_colour, fontWeight="bold"
            ).encode(text="factor:N"),
        ],
        width=width,
        height=_HEIGHT,
    )


def _format_bayes_factor(value: float) -> str:
    """Format a Bayes factor in at most six characters."""
    if value >= 1e5:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
