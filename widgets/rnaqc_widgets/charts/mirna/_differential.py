"""Charts of differential expression."""

import altair as alt
import numpy as np
import pandas as pd

from rnaqc_widgets import theme
from rnaqc_widgets.charts.mirna._encodings import build_facet, compute_facet_layout, to_inline_csv

_MAX_CONTRASTS = 15
_CHANGE_TITLE = "Subtracted change (log2)"
_CALL_COLOUR = alt.Color(
    "call:N",
    title="Call",
    scale=alt.Scale(domain=["up", "down", "none"], range=[theme.RED, theme.BLUE, theme.GREY]),
)
_TOOLTIP = [alt.Tooltip("mirna:N"), alt.Tooltip("change:Q", title="log2 change", format=".2f")]


def volcano(calls: pd.DataFrame, data: str, *, fdr: float = 0.05, fold: float = 1.0) -> theme.Chart:
    """Plot the adjusted p-value against the fold change, with the thresholds marked.

    Parameters
    ----------
    calls
        From ``DifferentialExpression.call``.
    data
        The name of the arrays, for the subtitle.
    fdr, fold
        The thresholds that `calls` was made with.

    Returns
    -------
    Chart
        One plot per contrast, for the first 15 contrasts.
    """
    rows = call_rows(calls, fdr=fdr, fold=fold).drop(columns=["mean", "p"])
    return _plot_by_contrast(
        _plot_volcano(), rows, "Volcano plot", f"Data: {data}. Dashes: the thresholds."
    )


def p_values(calls: pd.DataFrame, data: str) -> theme.Chart:
    """Plot the histogram of unadjusted p-values.

    Parameters
    ----------
    calls
        From ``DifferentialExpression.call``.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One plot per contrast, for the first 15 contrasts.
    """
    rows = call_rows(calls)[["contrast", "p"]]
    return _plot_by_contrast(_plot_histogram(), rows, "Distribution of p values", f"Data: {data}.")


def mean_difference(calls: pd.DataFrame, data: str) -> theme.Chart:
    """Plot the fold change against the mean signal (an MA plot).

    Parameters
    ----------
    calls
        From ``DifferentialExpression.call``.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One plot per contrast, for the first 15 contrasts.
    """
    points = _plot_points().encode(
        x=alt.X("mean:Q", title="Mean signal (log2)", scale=alt.Scale(zero=False)),
        y=alt.Y("change:Q", title=_CHANGE_TITLE),
    )
    rows = call_rows(calls)[["contrast", "mirna", "mean", "change", "call"]]
    return _plot_by_contrast(points, rows, "Fold change against signal", f"Data: {data}.")


def live_tests(dataset: str, contrast: str, data: str) -> theme.Chart:
    """Plot one contrast's volcano and p-values from a data set that a panel updates.

    Parameters
    ----------
    dataset
        The name of the data set, whose rows are those of :func:`call_rows`.
    contrast
        The contrast's name, for the title.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        A volcano plot above a histogram.
    """
    return alt.vconcat(
        *(
            plot.properties(width=theme.get_plot_width())
            for plot in (_plot_volcano(), _plot_histogram())
        ),
        data=alt.NamedData(dataset),
        title=theme.title(f"Volcano plot and p values of {contrast}", f"Data: {data}."),
        autosize=alt.AutoSizeParams(resize=True),
    )


def call_rows(calls: pd.DataFrame, *, fdr: float = 0.05, fold: float = 1.0) -> pd.DataFrame:
    """Convert calls and thresholds to the fields that these charts encode.

    Parameters
    ----------
    calls
        From ``DifferentialExpression.call``.
    fdr, fold
        The thresholds that `calls` was made with.

    Returns
    -------
    pandas.DataFrame
        ``contrast``, ``mirna``, ``mean``, ``p``, ``call``, ``change`` (log2) and ``evidence``
        (-log10 adjusted p), with the thresholds on those two scales as ``reach`` and ``level``.
    """
    rows = calls[["mean", "p", "call"]].assign(
        change=calls["log2_fold_change_subtracted"],
        evidence=-np.log10(calls["fdr"].clip(lower=1e-300)),
        level=-np.log10(max(fdr, 1e-300)),
        reach=np.log2(fold),
    )
    return rows.reset_index()


def _plot_points() -> alt.Chart:
    """Build a point mark coloured by call, without data or positions."""
    mark = alt.MarkDef("circle", size=22, opacity=0.75)
    return alt.Chart(mark=mark, height=200).encode(color=_CALL_COLOUR, tooltip=_TOOLTIP)


def _plot_volcano() -> alt.LayerChart:
    """Build the points and the threshold lines of a volcano plot, without data."""
    points = _plot_points().encode(
        x=alt.X("change:Q", title=_CHANGE_TITLE), y=alt.Y("evidence:Q", title="−log10 adjusted p")
    )
    limits = (
        alt.Chart()
        .transform_aggregate(level="max(level)", right="max(reach)")
        .transform_calculate(left="-datum.right")
        .mark_rule(strokeDash=[4, 3])
    )
    lines = [limits.encode(y="level:Q"), limits.encode(x="left:Q"), limits.encode(x="right:Q")]
    return alt.LayerChart(layer=[points, *lines])


def _plot_histogram() -> alt.Chart:
    """Build the histogram of p-values, without data."""
    x = alt.X(
        "p:Q",
        bin=alt.Bin(extent=[0, 1], step=0.05),
        title="Unadjusted p",
        axis=alt.Axis(values=[0, 0.25, 0.5, 0.75, 1], format="~f"),
        scale=alt.Scale(domain=[0, 1]),
    )
    return alt.Chart(mark="bar", height=90).encode(x=x, y=alt.Y("count()", title="miRNAs"))


def _plot_by_contrast(
    plot: alt.Chart | alt.LayerChart, rows: pd.DataFrame, title: str, subtitle: str
) -> alt.FacetChart:
    """Repeat `plot` for each of the first contrasts in `rows`."""
    contrasts = rows["contrast"].unique()
    selected_contrasts = contrasts[:_MAX_CONTRASTS]
    if len(selected_contrasts) < len(contrasts):
        subtitle += f" The first {len(selected_contrasts)} of {len(contrasts)} contrasts."
    columns, width = compute_facet_layout(len(selected_contrasts), 3, min_width=160)
    return alt.FacetChart(
        data=to_inline_csv(rows[rows["contrast"].isin(selected_contrasts)]),
        spec=plot.properties(width=width),
        facet=build_facet("contrast", selected_contrasts, width),
        columns=columns,
        title=theme.title(title, subtitle),
    )
