"""The figures of Schroeder et al. (2006)."""

import altair as alt
import pandas as pd

from rnaqc_core import integrity
from rnaqc_widgets import theme
from rnaqc_widgets.charts.integrity._traces import facet_traces, pack_traces, segmented_trace

_UNIT_SCALE = alt.Scale(domain=[0, 1], nice=False, padding=6)


def categories(examples: integrity.Examples) -> alt.FacetChart:
    """Plot Figure 2: a typical trace of each integrity category.

    Parameters
    ----------
    examples
        The result of :func:`rnaqc_core.integrity.category_examples`.

    Returns
    -------
    altair.FacetChart
        One small plot per category.
    """
    assay_types = examples.lanes["assay"].str.split().str[0].str.lower()
    assay_types = assay_types.mask(examples.lanes["withheld"] != "", "not scored")
    labels = {
        category: f"RIN {category} ({assay_types[category]})"
        for category in assay_types.index.tolist()
    }
    return facet_traces(pack_traces(examples.traces.iloc[::-1, ::2], labels))


def segments(examples: integrity.Examples, category: int) -> alt.LayerChart:
    """Plot Figure 8: the nine segments of one category's trace.

    Parameters
    ----------
    examples
        The result of :func:`rnaqc_core.integrity.category_examples`.
    category
        A value in the index of ``examples.lanes``.

    Returns
    -------
    altair.LayerChart
        The trace over its shaded segments.
    """
    trace = pack_traces(examples.traces.loc[[category]], {category: ""}, decimals=3)
    return segmented_trace(trace, examples.segments(category), y_title="Relative signal")


def topologies(analysis: integrity.PaperAnalysis, value: str) -> alt.LayerChart:
    """Plot Figure 3 or 4: a network score by the number of features and of hidden units.

    Parameters
    ----------
    analysis
        The result of :func:`rnaqc_core.integrity.analyse_paper`.
    value
        ``"log_evidence"`` for Figure 3, or ``"mse"`` for Figure 4.

    Returns
    -------
    altair.LayerChart
        An annotated heat map in which brighter is better.
    """
    table = analysis.topologies[["features", "hidden", value]].round(3)
    is_error = value == "mse"
    title = "Cross-validation error (MSE)" if is_error else "Log evidence"
    cells = alt.Chart(table).encode(
        x=alt.X("hidden:O", title="Hidden units").axis(labelAngle=0),
        y=alt.Y("features:O", title="Features", sort="descending"),
    )
    midpoint = (table[value].min() + table[value].max()) / 2
    is_dark_cell = alt.datum[value] > midpoint if is_error else alt.datum[value] < midpoint
    return alt.LayerChart(
        layer=[
            cells.mark_rect().encode(
                color=alt.Color(f"{value}:Q", title=title).scale(reverse=is_error)
            ),
            cells.mark_text().encode(
                text=alt.Text(f"{value}:Q", format=".2f" if is_error else ".0f"),
                color=alt.when(is_dark_cell).then(alt.value("white")).otherwise(alt.value("black")),
            ),
        ],
        width=theme.get_plot_width(),
        height=176,
    )


def roc(analysis: integrity.PaperAnalysis) -> alt.LayerChart:
    """Plot Figure 5: ROC curves of the highest category against those below it.

    Parameters
    ----------
    analysis
        The result of :func:`rnaqc_core.integrity.analyse_paper`.

    Returns
    -------
    altair.LayerChart
        One curve per comparison, with its AUC in the legend.
    """
    curves = analysis.roc.round(3).reset_index()
    curves["against"] = [
        f"{row.category} against {row.up_to} or less: AUC {row.auc:.3f}"
        for row in curves.itertuples()
    ]
    x = alt.X("false_positive_rate:Q", title="False positive rate", scale=_UNIT_SCALE)
    y = alt.Y("true_positive_rate:Q", title="True positive rate", scale=_UNIT_SCALE)
    diagonal = pd.DataFrame({"false_positive_rate": [0, 1], "true_positive_rate": [0, 1]})
    legend = alt.Legend(title="Categories", orient="bottom-right", fillColor="white", padding=4)
    return alt.LayerChart(
        layer=[
            alt.Chart(diagonal).mark_line(color=theme.LIGHT_GREY).encode(x, y),
            alt.Chart(curves)
            .mark_line()
            .encode(
                x,
                y,
                order="index:Q",
                color=alt.Color("against:N", legend=legend),
                strokeDash=alt.StrokeDash("against:N", legend=legend),
            ),
        ],
        width=min(theme.get_plot_width(), 320),
        height=min(theme.get_plot_width(), 280),
    )


def qpcr(table: pd.DataFrame, *, min_rin: float = integrity.MIN_RIN) -> alt.ConcatChart:
    """Plot Figure 6: housekeeping gene expression against the RIN and the 28S/18S ratio.

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.integrity.read_qpcr`.
    min_rin
        The RIN at which to draw the threshold.

    Returns
    -------
    altair.ConcatChart
        Two scatter plots, each titled with its correlation.
    """
    columns = theme.count_columns(2, min_width=150)
    correlations = table.corr()["expression"]
    plots = []
    for letter, field, title, threshold in (
        ("a", "rin", "RIN", min_rin),
        ("b", "ratio_28s_18s", "28S/18S ratio", 2.0),
    ):
        x = alt.X(f"{field}:Q", title=title).scale(zero=False, nice=False, padding=8)
        y = alt.Y("expression:Q", title="Expression (log2)").scale(zero=False)
        rule = alt.Chart(pd.DataFrame({field: [threshold]})).mark_rule(strokeDash=[4, 3]).encode(x)
        dots = alt.Chart(table.round(3)).mark_point().encode(x, y)
        caption = f"{letter}) r = {correlations[field]:.2f}"
        plots.append((rule + dots).properties(title=caption, width=theme.get_plot_width(columns)))
    return alt.concat(*plots, columns=columns)


def feature_plane(analysis: integrity.PaperAnalysis) -> alt.Chart:
    """Plot Figure 7: the categories by total RNA ratio and 28S peak height.

    Parameters
    ----------
    analysis
        The result of :func:`rnaqc_core.integrity.analyse_paper`.

    Returns
    -------
    altair.Chart
        A scatter plot with one point per lane.
    """
    lanes = analysis.lanes[["total_rna_ratio", "band_height_28s", "category"]].round(3)
    anomaly_codes = analysis.lanes["anomalies"].str.split(", ")
    has_one_band = anomaly_codes.map(lambda codes: "single band" in codes)
    plane: alt.Chart = (
        alt.Chart(lanes.assign(bands=has_one_band.map({True: "one", False: "two, or degraded"})))
        .mark_point(size=45, opacity=0.9, stroke=theme.BLACK, strokeWidth=0.3)
        .encode(
            x=alt.X("total_rna_ratio:Q", title="Total RNA ratio", scale=_UNIT_SCALE).axis(
                tickCount=10
            ),
            y=alt.Y("band_height_28s:Q", title="28S peak height (relative)", scale=_UNIT_SCALE),
            color=alt.Color("category:O", title="Category").legend(columnPadding=4, columns=5),
            shape=alt.Shape("bands:N", title="rRNA bands", sort="descending").legend(columns=1),
        )
        .properties(width=theme.get_plot_width(), height=260)
    )
    return plane


def held_out(estimates: pd.DataFrame) -> alt.LayerChart:
    """Plot cross-validated estimates against the vendor's RIN.

    Parameters
    ----------
    estimates
        The result of :func:`rnaqc_core.integrity.cross_validate`, with ``laboratory``.

    Returns
    -------
    altair.LayerChart
        A scatter plot over the identity line.
    """
    lanes = estimates[["laboratory", "vendor_rin", "rin", "approximate"]].dropna().round(2)
    lanes["trace"] = lanes.pop("approximate").map({True: "picture", False: "numbers"})
    scale = alt.Scale(domain=[1, 10], nice=False, padding=6)
    x = alt.X("vendor_rin:Q", title="Vendor's RIN", scale=scale).axis(tickCount=10)
    y = alt.Y("rin:Q", title="Estimated RIN", scale=scale)
    diagonal = pd.DataFrame({"vendor_rin": [1, 10], "rin": [1, 10]})
    return alt.LayerChart(
        layer=[
            alt.Chart(diagonal).mark_line(color=theme.GREY, strokeWidth=1).encode(x, y),
            alt.Chart(lanes)
            .mark_point(size=40, opacity=0.85, stroke=theme.BLACK, strokeWidth=0.3)
            .encode(
                x,
                y,
                color=alt.Color("laboratory:N", title="Laboratory").legend(
                    columns=theme.count_columns(4)
                ),
                shape=alt.Shape("trace:N", title="Trace").legend(columns=1),
            ),
        ],
        width=theme.get_plot_width(),
        height=280,
    )
