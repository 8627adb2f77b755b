"""Charts of the principal components and the factors that explain them."""

import altair as alt
import pandas as pd

from rnaqc_core import study
from rnaqc_widgets import theme
from rnaqc_widgets.charts import common


def drivers(overview: study.Overview, *, data: str) -> theme.Chart:
    """Draw the R² of each factor on each principal component as a heat map.

    Parameters
    ----------
    overview
        The result of :func:`rnaqc_core.study.assess`.
    data
        The name of the data, for the subtitle.

    Returns
    -------
    altair.LayerChart
        Factors by components, in bold where the factor drives the component.
    """
    variance_labels = overview.drivers["variance"].map(" ({:.0%})".format).astype("str")
    table = overview.drivers.round(3).assign(
        component=overview.drivers["component"] + variance_labels
    )
    base = alt.Chart(table).encode(
        alt.X("component:N", title="Component (share of variance)").axis(labelAngle=0),
        alt.Y("factor:N", title=None, sort=None),
    )
    colour = alt.Color("r2:Q", title="R²").scale(
        domain=[0, 1], range=["white", theme.SKY], interpolate="rgb"
    )
    return alt.LayerChart(
        layer=[
            base.mark_rect(stroke=theme.LIGHT_GREY).encode(colour.legend(None)),
            base.mark_text(
                fontWeight={"expr": "datum.drives ? 'bold' : 'normal'"}, fontSize=12
            ).encode(alt.Text("r2:Q", format=".2f")),
        ],
        title=theme.title("What goes with the main components (R²)", data),
        width=theme.get_plot_width() - 30,
        height=30 * table["factor"].nunique(),
    )


def components(overview: study.Overview, *, data: str) -> theme.Chart:
    """Draw the samples on the first two principal components.

    Parameters
    ----------
    overview
        A result of :func:`rnaqc_core.study.assess` whose ``components`` is not None.
    data
        The name of the data, for the subtitle.

    Returns
    -------
    altair.ConcatChart
        One scatter plot per factor, coloured by that factor.
    """
    assert overview.components is not None
    table = overview.components.scores.iloc[:, :2].join(overview.factors).round(3).reset_index()
    column_count = theme.count_columns(len(overview.factors.columns) or 1)
    base = (
        alt.Chart()
        .mark_point(size=45, opacity=0.9)
        .encode(tooltip="sample:N", **common.build_component_axes(overview.components))
        .properties(width=theme.get_plot_width(column_count), height=150)
    )
    plots = [
        base.encode(
            alt.Color(f"{factor}:Q").legend(gradientLength=theme.get_plot_width(column_count))
        )
        if pd.api.types.is_numeric_dtype(values)
        else base.encode(alt.Color(f"{factor}:N").legend(columns=2), shape=f"{factor}:N")
        for factor, values in overview.factors.items()
    ]
    chart: alt.ConcatChart = alt.concat(
        *(plots or [base]),
        data=table,
        columns=column_count,
        title=theme.title("The samples' expression", data),
    ).resolve_scale(color="independent", shape="independent")
    return chart
