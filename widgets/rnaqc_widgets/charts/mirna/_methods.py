"""Charts that compare the processing methods, including the paper's figures."""

import altair as alt
import pandas as pd

from rnaqc_core.mirna import METHODS, Comparison
from rnaqc_widgets import theme
from rnaqc_widgets.charts.mirna._encodings import plot_group_boxes, to_inline_csv

_METHOD_LABELS = {"unnormalised": "Unnormalised"} | {
    method: f"{method} ({paper_name})" for method, paper_name in METHODS.items()
}
_DASHES = {"rma": [1, 0], "rma-bg": [7, 3], "quantile": [2, 2], "p75": [8, 2, 2, 2]}
_MEASURE_LABELS = {
    "sd": "Noise: SD (log2)",
    "fold_change_slope": "Signal: fold-change slope",
    "variance_ratio": "Between / within variance",
}


def sd_curves(comparison: Comparison, title: str = "Signal variability") -> theme.Chart:
    """Plot the SD between replicates against the mean signal (the paper's Figures 1 and 2).

    Parameters
    ----------
    comparison
        From ``mirna.compare_methods``.
    title
        The chart's title.

    Returns
    -------
    Chart
        One curve per method, above the bars of :func:`signal_and_noise`.
    """
    methods = list(comparison.summary.index)
    curves = comparison.curves.round(4).assign(name=comparison.curves["method"].map(_METHOD_LABELS))
    names = [_METHOD_LABELS[method] for method in methods]
    legend = alt.Legend(title=None, orient="top", symbolSize=700, columns=theme.count_columns(4))
    lines = (
        alt.Chart(
            to_inline_csv(curves.drop(columns="method")), width=theme.get_plot_width(), height=210
        )
        .mark_line(strokeWidth=2)
        .encode(
            x=alt.X("mean:Q", title="Mean signal (log2)"),
            y=alt.Y("sd:Q", title="SD between replicates (log2)"),
            color=alt.Color(
                "name:N", scale=alt.Scale(domain=names, range=_get_colours(methods)), legend=legend
            ),
            strokeDash=alt.StrokeDash(
                "name:N",
                scale=alt.Scale(domain=names, range=[_DASHES[method] for method in methods]),
                legend=legend,
            ),
        )
    )
    subtitle = (
        f"Data: {comparison.name}. Curves: natural splines through all {comparison.mirnas:,} "
        f"miRNAs. Bars: the {comparison.detected:,} detected ones."
    ) + " Dividing by the 75th percentile moves p75 to the left." * ("p75" in methods)
    independent_scales = alt.Resolve(scale={"color": "independent", "strokeDash": "independent"})
    return alt.vconcat(
        lines,
        _plot_bars(comparison),
        title=theme.title(title, subtitle),
        resolve=independent_scales,
    )


def signal_and_noise(comparison: Comparison) -> theme.Chart:
    """Plot each method's SD, fold-change slope and between- over within-group variance.

    Parameters
    ----------
    comparison
        From ``mirna.compare_methods``.

    Returns
    -------
    Chart
        One bar chart per measure.
    """
    subtitle = f"Data: {comparison.name}, {comparison.detected:,} detected miRNAs."
    return _plot_bars(comparison).properties(title=theme.title("Signal beside noise", subtitle))


def rle_by_method(comparison: Comparison, title: str = "Relative log expression") -> theme.Chart:
    """Plot the detected miRNAs' RLE before and after each method (the paper's Figure 3).

    Parameters
    ----------
    comparison
        From ``mirna.compare_methods``.
    title
        The chart's title.

    Returns
    -------
    Chart
        One box plot per method.
    """
    table = comparison.rle
    methods = [
        name for name in ("unnormalised", "p75", "quantile", "rma-bg", "rma") if name in table.index
    ]
    columns = theme.count_columns(3, min_width=90)
    plots = []
    for method in methods:
        rows = table.loc[[method]].droplevel("method")
        plot = plot_group_boxes(rows, rows["group"], "RLE (log2)")
        heading = _build_heading(comparison, method)
        plots.append(
            plot.properties(width=theme.get_plot_width(columns), height=110, title=heading)
        )
    subtitle = (
        f"Data: {comparison.name}, {comparison.detected:,} detected miRNAs. Boxes: quartiles; "
        "whiskers: 5th to 95th percentile. A fold-change slope under 1 means that real "
        "differences shrink too."
    )
    shared_scale = alt.Resolve(scale={"y": "shared"})
    return alt.concat(
        *plots, columns=columns, title=theme.title(title, subtitle), resolve=shared_scale
    )


def _build_heading(comparison: Comparison, method: str) -> alt.TitleParams:
    """Build the title of one method's plot, with its fold-change slope."""
    slope = comparison.summary["fold_change_slope"].get(method)
    subtitle = "total gene signal" if slope is None else f"fold-change slope {slope:.2f}"
    return alt.TitleParams(_METHOD_LABELS[method], subtitle=subtitle, frame="group")


def _get_colours(methods: list[str]) -> list[str]:
    """Return the fixed colour of each of `methods`."""
    return [theme.PALETTE[list(METHODS).index(method)] for method in methods]


def _plot_bars(comparison: Comparison) -> alt.ConcatChart:
    """Plot one bar per method for each measure."""
    summary: pd.DataFrame = comparison.summary[list(_MEASURE_LABELS)].round(5).reset_index()
    methods = list(summary["method"])
    columns = theme.count_columns(3, min_width=120)
    plots = []
    for measure, label in _MEASURE_LABELS.items():
        scale = alt.Scale(
            domain=[min(0, summary[measure].min()), 1.25 * summary[measure].fillna(1).max()],
            nice=False,
        )
        base = alt.Chart(
            summary, width=theme.get_plot_width(columns) - 6, height=16 * len(methods)
        ).encode(
            x=alt.X(f"{measure}:Q", title=label, scale=scale, axis=alt.Axis(tickCount=3)),
            y=alt.Y("method:N", title=None, sort=methods),
        )
        colour = alt.Color(
            "method:N", scale=alt.Scale(domain=methods, range=_get_colours(methods)), legend=None
        )
        plots.append(
            base.mark_bar().encode(color=colour)
            + base.mark_text(align="left", dx=3).encode(text=alt.Text(f"{measure}:Q", format=".2f"))
        )
    return alt.concat(*plots, columns=columns)
