"""Charts that compare the arrays of a study with each other."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from rnaqc_core import stats, tables
from rnaqc_core.mirna import CHECKS, Clustering, MaValues, Verdict, worst_arrays
from rnaqc_widgets import theme
from rnaqc_widgets.charts import common
from rnaqc_widgets.charts.mirna._encodings import (
    build_facet,
    build_group_colour,
    build_group_style,
    build_label_expression,
    build_sample_axis,
    build_series_chart,
    compute_facet_layout,
    label_groups,
    plot_group_boxes,
    to_inline_csv,
)

_MAX_ARRAYS = 40
_MAX_CURVES = 100
_MAX_CELLS = 8000
_MAX_POINTS = 1500


def verdicts(table: pd.DataFrame, data: str) -> theme.Chart:
    """Plot the value and the outcome of every check on every array.

    Parameters
    ----------
    table
        From ``mirna.assess``. Of more than 40 arrays, those with the most severe verdicts are
        plotted.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        A grid of arrays by checks.
    """
    selected_rows = table.loc[worst_arrays(table, _MAX_ARRAYS)]
    cells = pd.DataFrame(
        {
            "sample": sample,
            "check": check.measure.replace("_percent", " (%)").replace("_", " "),
            "value": float(tables.format_number(value, ".1f", [check.warn, check.fail])),
            "state": check.classify_value(value).value,
        }
        for check in CHECKS
        for sample, value in selected_rows[check.measure].dropna().items()
    )
    base = alt.Chart(cells, width=theme.get_plot_width() - 90, height=alt.Step(17)).encode(
        x=alt.X("check:N", sort=None, title=None, axis=alt.Axis(orient="top", labelAngle=-35)),
        y=alt.Y(
            "sample:N",
            sort=list(selected_rows.index),
            title=None,
            axis=alt.Axis(labelExpr=build_label_expression(18)),
        ),
    )
    scale = alt.Scale(domain=list(map(str, Verdict)), range=["#f1f1f1", theme.YELLOW, theme.RED])
    subset_note = (
        f", the worst {len(selected_rows)} of {len(table)} arrays"
        if len(selected_rows) < len(table)
        else ""
    )
    return alt.LayerChart(
        layer=[
            base.mark_rect(stroke="white").encode(
                color=alt.Color("state:N", scale=scale, title=None)
            ),
            base.mark_text().encode(text="value:Q"),
        ],
        title=theme.title("Checks on each array", f"Data: {data}{subset_note}. Higher is worse."),
    )


def densities(curves: pd.DataFrame, groups: pd.Series, title: str, data: str) -> theme.Chart:
    """Plot each array's distribution of log2 values.

    Parameters
    ----------
    curves
        From ``mirna.densities``. More than 100 arrays are subsampled evenly.
    groups
        Each sample's group, such as ``arrays.groups``.
    title
        The chart's title.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One line per array.
    """
    selected_curves = curves.iloc[:, :: -(-curves.shape[1] // _MAX_CURVES)]
    start, step = curves.index[0], curves.index[1] - curves.index[0]
    subset_note = ""
    if selected_curves.shape != curves.shape:
        subset_note = f", {selected_curves.shape[1]} of {curves.shape[1]} arrays"
    chart: theme.Chart = (
        build_series_chart(selected_curves.round(3), groups)
        .properties(
            width=theme.get_plot_width(),
            height=140,
            title=theme.title(title, f"Data: {data}{subset_note}."),
        )
        .transform_calculate(signal=f"{start:.4f} + {step:.6f} * datum.index")
        .mark_line(strokeWidth=1, opacity=0.8)
        .encode(
            x=alt.X("signal:Q", title="Signal (log2)", scale=alt.Scale(zero=False, nice=False)),
            y=alt.Y("value:Q", title="Density"),
            color=build_group_colour(groups),
            detail="sample:N",
            tooltip="sample:N",
        )
    )
    return chart


def boxes(
    statistics: pd.DataFrame,
    groups: pd.Series,
    title: str,
    data: str,
    *,
    y_title: str = "Signal (log2)",
) -> theme.Chart:
    """Plot the quartiles and the 5th to 95th percentile range of each array.

    Parameters
    ----------
    statistics
        From ``stats.box_statistics`` or ``stats.rle``.
    groups
        Each sample's group, such as ``arrays.groups``.
    title
        The chart's title.
    data
        The name of the arrays, for the subtitle.
    y_title
        The title of the y axis.

    Returns
    -------
    Chart
        One box per array.
    """
    chart = plot_group_boxes(statistics, groups, y_title)
    subtitle = f"Data: {data}. Boxes: quartiles; whiskers: 5th to 95th percentile."
    return chart.properties(title=theme.title(title, subtitle))


def ma_plots(values: MaValues, samples: Sequence[str], data: str) -> theme.Chart:
    """Plot arrays against the median array, with the controls marked and a running median.

    Parameters
    ----------
    values
        From ``mirna.ma_values``.
    samples
        The arrays to plot.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One MA plot per array.
    """
    points = values.points[values.points["sample"].isin(samples)]
    # miRNAs near zero are subsampled; controls and the 5% of points with the largest |M| are not.
    step = -(-len(points) // _MAX_POINTS)
    is_near_zero = (points["kind"] == "miRNA") & (
        points["m"].abs() < points["m"].abs().quantile(0.95)
    )
    points = points[~is_near_zero | (np.arange(len(points)) % step == 0)]
    trend = values.trend[values.trend["sample"].isin(samples)].assign(kind="trend", mirna="")
    rows = pd.concat([points.sort_values("kind", kind="stable"), trend]).round(2)

    columns, width = compute_facet_layout(len(samples), 4)
    base = alt.Chart(width=width, height=100).encode(
        x=alt.X("a:Q", title="A: mean (log2)", scale=alt.Scale(zero=False)),
        y=alt.Y("m:Q", title="M: difference (log2)"),
    )
    kind_scale = alt.Scale(
        domain=["miRNA", "negative control", "positive control"],
        range=[theme.GREY, theme.BLUE, theme.ORANGE],
    )
    dots = base.transform_filter("datum.kind != 'trend'").mark_circle(size=9, opacity=0.7)
    line = base.transform_filter("datum.kind == 'trend'").mark_line(
        color=theme.BLACK, strokeWidth=1.2
    )
    subtitle = f"Data: {data}. Line: running median." + " Points near zero are thinned." * (
        step > 1
    )
    return alt.layer(
        dots.encode(color=alt.Color("kind:N", scale=kind_scale, title=None), tooltip="mirna:N"),
        line,
        data=to_inline_csv(rows),
    ).facet(
        build_facet("sample", samples, width),
        columns=columns,
        title=theme.title("Each array against the median array", subtitle),
    )


def components(result: stats.Components, groups: pd.Series, data: str) -> theme.Chart:
    """Plot the arrays on the first two principal components.

    Parameters
    ----------
    result
        From ``stats.pca``.
    groups
        Each sample's group, such as ``arrays.groups``.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        A scatter plot, and a bar chart of each component's fraction of the variance.
    """
    scores = result.scores[["PC1", "PC2"]].round(3).assign(group=label_groups(groups)).reset_index()
    width = theme.get_plot_width(theme.count_columns(2))
    plot = (
        alt.Chart(scores, width=width, height=190)
        .mark_circle(size=60, opacity=0.9)
        .encode(
            **common.build_component_axes(result),
            color=build_group_colour(groups),
            tooltip="sample:N",
        )
    )
    variance_fractions = (
        result.explained.round(4).rename_axis("component").rename("share").reset_index()
    )
    scree = (
        alt.Chart(variance_fractions, width=width, height=190)
        .mark_bar(color=theme.GREY)
        .encode(
            x=alt.X("component:N", title=None, axis=alt.Axis(labelAngle=0)),
            y=alt.Y("share:Q", title="Share of variance", axis=alt.Axis(format="%")),
        )
    )
    return alt.concat(
        plot,
        scree,
        columns=theme.count_columns(2),
        title=theme.title("Principal components", f"Data: {data}."),
    )


def heat_map(clustering: Clustering, groups: pd.Series, data: str) -> theme.Chart:
    """Plot the most variable miRNAs as a clustered heat map.

    Parameters
    ----------
    clustering
        From ``mirna.cluster``.
    groups
        Each sample's group, such as ``arrays.groups``.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        The arrays' dendrogram, above their groups and the heat map.
    """
    samples = list(clustering.centred.columns)
    centred = clustering.centred.iloc[:: -(-clustering.centred.size // _MAX_CELLS)]
    width = theme.get_plot_width() - 50
    dendrogram = (
        alt.Chart(clustering.branches.round(4), width=width, height=70)
        .mark_rule(color=theme.BLACK)
        .encode(
            x=alt.X(
                "x:Q", axis=None, scale=alt.Scale(domain=[-0.5, len(samples) - 0.5], nice=False)
            ),
            y=alt.Y(
                "y:Q",
                title="1 − r" if clustering.distance == "pearson" else "RMS (log2)",
                axis=alt.Axis(grid=False, tickCount=3),
            ),
            x2="x2:Q",
            y2="y2:Q",
        )
    )
    labels = label_groups(groups)[samples].rename_axis("sample").reset_index()
    strip = (
        alt.Chart(labels, width=width, height=8)
        .mark_rect()
        .encode(
            x=alt.X("sample:N", sort=None, axis=None),
            fill=alt.Fill("group:N", **build_group_style(groups)),
            tooltip="sample:N",
        )
    )
    cells = centred.round(2).rename_axis(index="mirna", columns="sample").melt(ignore_index=False)
    colour_limit = float(np.quantile(np.abs(centred), 0.98)) or 1.0
    colour = alt.Color(
        "value:Q",
        title="Signal less its mean (log2)",
        scale=alt.Scale(scheme="blueorange", domain=[-colour_limit, colour_limit], clamp=True),
    )
    grid = (
        alt.Chart(to_inline_csv(cells.reset_index()), width=width, height=alt.Step(10))
        .mark_rect()
        .encode(
            x=alt.X("sample:N", sort=None, axis=build_sample_axis(len(samples))),
            y=alt.Y(
                "mirna:N",
                sort=None,
                title=None,
                axis=alt.Axis(labelFontSize=9, ticks=False, labelLimit=110),
            ),
            color=colour,
            tooltip=["sample:N", "mirna:N", "value:Q"],
        )
    )
    subset_note = (
        "" if len(centred) == len(clustering.centred) else f", of which {len(centred)} are drawn"
    )
    subtitle = (
        f"Data: {data}. Average linkage on the {len(clustering.centred)} most variable miRNAs"
    )
    return alt.vconcat(
        dendrogram,
        strip,
        grid,
        spacing=2,
        title=theme.title("Clustering", f"{subtitle}{subset_note}."),
    )
