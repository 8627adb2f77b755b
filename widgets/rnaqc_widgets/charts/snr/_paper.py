"""The figures of Venet, Detours and Bersini (2012), from the tables of ``snr.experiments``."""

from typing import Any

import altair as alt
import pandas as pd

from rnaqc_widgets import theme

_DATA_RANGE_SCALE = alt.Scale(zero=False)
_STUDY_SNR_TITLE = "Study SNR (disattenuated)"


def _build_facets(
    plot: alt.Chart | alt.LayerChart,
    table: pd.DataFrame,
    facet_field: str,
    title: alt.TitleParams,
    *,
    max_columns: int = 3,
    height: int = 140,
) -> theme.Chart:
    """Repeat `plot` for each value of `facet_field` in `table`, with independent axes."""
    column_count = theme.count_columns(min(max_columns, table[facet_field].nunique()))
    chart: alt.FacetChart = (
        plot.properties(width=theme.get_plot_width(column_count) - 6, height=height)
        .facet(
            alt.Facet(f"{facet_field}:N", title=None, sort=None),
            data=table.round(4),
            columns=column_count,
        )
        .resolve_scale(x="independent", y="independent")
        .properties(title=title)
    )
    return chart


def significance(
    table: pd.DataFrame, correlations: pd.DataFrame, *, title: str, data: str
) -> theme.Chart:
    """Plot the differential genes against the SNR (Figures 1 and 2).

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.platform_comparison` or
        :func:`~rnaqc_core.snr.experiments.added_noise`.
    correlations
        The result of :func:`rnaqc_core.snr.experiments.correlations` for `table`.
    title
        The chart's title.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.FacetChart
        One plot per class.
    """
    r = table["class"].map(correlations["r"])
    table = table.assign(
        panel=table["class"] + (" (r = " + r.map("{:.2f}".format) + ")").where(r.notna(), ""),
        kind=table["noise"].gt(0).map({False: "as measured", True: "with simulated noise"}),
    )
    base = alt.Chart().encode(
        alt.X("snr:Q", title="Study SNR (plain)", scale=_DATA_RANGE_SCALE).axis(tickCount=3),
        alt.Y("deg_percent:Q", title="Genes with p < 0.001 (%)").axis(tickCount=4),
        alt.Color("study:N", title=None).legend(columns=2),
    )
    shape_scale = alt.Scale(
        domain=["as measured", "with simulated noise"], range=["square", "circle"]
    )
    points = base.mark_point(opacity=1).encode(
        alt.Shape("kind:N", title=None, scale=shape_scale),
        size=alt.when(alt.datum.noise > 0).then(alt.value(22)).otherwise(alt.value(70)),
    )
    plot = base.mark_line(strokeWidth=0.8) + points
    return _build_facets(plot, table, "panel", theme.title(title, data), height=120)


def _build_interval_plot(x: alt.X, y_title: str, **channels: Any) -> alt.LayerChart:
    """Plot the mean ``snr`` against `x`, with a bar from ``low`` to ``high``."""
    base = alt.Chart().encode(x, **channels)
    mean = base.mark_line(point=True).encode(alt.Y("snr:Q", title=y_title, scale=_DATA_RANGE_SCALE))
    return alt.LayerChart(layer=[mean, base.mark_rule().encode(y="low:Q", y2="high:Q")])


def added_outliers(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot the study SNR against the number of biological outliers (Figure 3).

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.added_outliers`.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.FacetChart
        One plot per contrast.
    """
    x = alt.X("outliers:Q", title="Samples of the rarer class").axis(tickMinStep=1)
    title = theme.title(
        "Biological outliers and the study SNR", f"{data}. Bars: middle 95% of draws"
    )
    return _build_facets(_build_interval_plot(x, _STUDY_SNR_TITLE), table, "contrast", title)


def study_size(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot both study scores against the size of a subset (Figure 4).

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.study_size`.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.FacetChart
        One plot per study, with the score of the entire study as a dashed line.
    """
    x = alt.X("samples:Q", title="Samples in the subset")
    corrected_snrs = table["snr"].where(table["score"] == "disattenuated")
    table = table.assign(whole=corrected_snrs.groupby(table["study"]).transform("last"))
    study_rule = alt.Chart().mark_rule(strokeDash=[4, 3]).encode(y="whole:Q")
    plot = _build_interval_plot(x, "Study SNR", color=alt.Color("score:N", title=None)) + study_rule
    title = theme.title(
        "Disattenuation and the size of a study", f"{data}. Bars: middle 95% of draws"
    )
    return _build_facets(plot, table, "study", title, max_columns=2, height=170)


def classification(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot how confidently the lowest-quality samples are classified (Figure 5).

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.classification`.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.FacetChart
        One plot per contrast, with a line per measure of quality.
    """
    legend = alt.Legend(
        title="Worst by", columns=theme.count_columns(3) * 2 - 1, symbolType="stroke"
    )
    lines = (
        alt.Chart()
        .mark_line(strokeWidth=1.6)
        .encode(
            alt.X("samples:Q", title="Number of worst samples"),
            alt.Y("rank:Q", title="Mean rank of certainty (0 to 1)").scale(domain=[0, 1]),
            alt.Color("measure:N", sort=None, legend=legend),
            alt.StrokeDash("measure:N", sort=None, legend=legend),
        )
    )
    chance_rule = (
        alt.Chart().mark_rule(color=theme.LIGHT_GREY, strokeWidth=2).encode(y=alt.datum(0.5))
    )
    title = theme.title("Are low-quality samples harder to classify?", f"{data}. Chance gives 0.5")
    return _build_facets(chance_rule + lines, table, "contrast", title, height=160)


def lone_outliers(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot each sample's SNR as the only one of its class against that in its study (Figure 6).

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.lone_outliers`.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.FacetChart
        One plot per contrast.
    """
    base = alt.Chart().encode(alt.X("in_study:Q", title="Sample SNR in the study"))
    points = base.mark_point().encode(alt.Y("alone:Q", title="Sample SNR as a lone outlier"))
    identity_line = base.mark_line(color=theme.GREY, strokeWidth=1).encode(y="in_study:Q")
    title = theme.title("The SNR of biological outliers", f"{data}. On the line both are equal")
    return _build_facets(identity_line + points, table, "contrast", title, height=150)


def reference_studies(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot the SNR of each study.

    Parameters
    ----------
    table
        The columns ``study``, ``snr`` and ``role``, which sets the colour.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.LayerChart
        One bar per study, with the paper's threshold of 0.05 as a dashed line.
    """
    bars = (
        alt.Chart(table[["study", "snr", "role"]].round(3))
        .mark_bar()
        .encode(
            alt.X("snr:Q", title=_STUDY_SNR_TITLE),
            alt.Y("study:N", title=None, sort="-x").axis(labelLimit=140),
            alt.Color("role:N", title=None, sort=None).legend(columns=theme.count_columns(2)),
        )
    )
    threshold_rule = (
        alt.Chart().mark_rule(strokeDash=[4, 3], color=theme.BLACK).encode(x=alt.datum(0.05))
    )
    return alt.LayerChart(
        layer=[bars, threshold_rule],
        title=theme.title("The SNR of every study", f"{data}. Under 0.05 means serious trouble"),
        width=theme.get_plot_width() - 95,
        height=12 * len(table),
    )


def planted_failures(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot the plain SNR of one study under each simulated failure.

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.planted_failures`.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.LayerChart
        One bar per failure.
    """
    base = alt.Chart(table.round(5).reset_index()).encode(
        alt.X("snr_plain:Q", title="Study SNR (plain)"), alt.Y("fault:N", title=None, sort=None)
    )
    value_labels = base.mark_text(align="left", dx=4).encode(alt.Text("snr_plain:Q", format=".2f"))
    return alt.LayerChart(
        layer=[base.mark_bar(), value_labels],
        title=theme.title("Three failures of normalisation", data),
        width=theme.get_plot_width() - 60,
        height=90,
    )


def noisy_sample(table: pd.DataFrame, *, data: str) -> theme.Chart:
    """Plot both sample scores against the noise added to that sample.

    Parameters
    ----------
    table
        The result of :func:`rnaqc_core.snr.experiments.noisy_sample`.
    data
        The description of the data, for the subtitle.

    Returns
    -------
    altair.FacetChart
        One plot per score, with a line per sample.
    """
    scores = table.rename(columns={"snr": "Sample SNR", "noise": "Noise score"})
    lines = (
        alt.Chart()
        .mark_line(point=True)
        .encode(
            alt.X("added:Q", title="Added noise (residual SD)"),
            alt.Y("value:Q", title="Score (spreads from the median)"),
            alt.Color("sample:N", title="Sample"),
        )
    )
    title = theme.title("The sample SNR rewards moderate noise; the noise score does not", data)
    return _build_facets(lines, scores.melt(["sample", "added"]), "variable", title, max_columns=2)
