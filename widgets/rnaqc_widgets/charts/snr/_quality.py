"""Charts of an assessment: the study's SNR, and its samples in four linked views."""

import warnings

import altair as alt
import numpy as np
import pandas as pd

from rnaqc_core import snr
from rnaqc_widgets import theme
from rnaqc_widgets.charts import common


def study(quality: snr.Quality) -> theme.Chart:
    """Plot the study's SNR on a histogram of the reference's studies.

    Parameters
    ----------
    quality
        The result of :func:`rnaqc_core.snr.assess`.

    Returns
    -------
    altair.LayerChart
        The histogram, with the study as a labelled line.
    """
    verdict = quality.study
    x = alt.X("snr:Q", title="Study SNR (disattenuated correlation)")
    histogram = (
        alt.Chart(quality.reference_studies.reindex(columns=["snr"]))
        .mark_bar(color=theme.GREY)
        .encode(x.bin(step=0.05), alt.Y("count():Q", title="Studies").axis(tickMinStep=1))
    )
    marker = alt.Chart(
        pd.DataFrame({"snr": [verdict.snr], "name": f"this study: {verdict.verdict}"})
    )
    marker = marker.encode(x="snr:Q")
    return alt.LayerChart(
        layer=[
            histogram,
            marker.mark_rule(color=theme.RED, strokeWidth=2),
            marker.mark_text(y=0, dy=-6, color=theme.RED).encode(text="name:N"),
        ],
        title=theme.title("The study among those of the reference", verdict.study),
        width=theme.get_plot_width(),
        height=110,
    )


def samples(
    quality: snr.Quality, *, min_snr: float = snr.MIN_SNR, max_noise: float = snr.MAX_NOISE
) -> theme.Chart:
    """Plot the samples ranked by SNR and by noise, their principal components and their RLE.

    Parameters
    ----------
    quality
        The result of :func:`rnaqc_core.snr.assess`.
    min_snr, max_noise
        The thresholds of :meth:`rnaqc_core.snr.Quality.flag`.

    Returns
    -------
    altair.ConcatChart
        Linked views: clicking a sample in one highlights it in all. The Vega parameters
        ``min_snr``, ``max_noise`` and ``flagged`` (one value per sample) can be updated after
        rendering.
    """
    scores = quality.flag(min_snr=min_snr, max_noise=max_noise)
    rows = pd.concat(
        [
            scores.filter(["snr", "noise", "group"]),
            quality.components.scores.iloc[:, :2],
            quality.rle[["q1", "q3"]],
        ],
        axis="columns",
    ).assign(
        row=np.arange(len(scores)),
        snr_rank=scores["snr"].rank(method="first"),
        noise_rank=scores["noise"].rank(method="first", ascending=False),
    )
    selection = alt.selection_point(name="pick", fields=["sample"])
    states = ["passed", "flagged"]
    base = (
        alt.Chart()
        .transform_calculate(state="flagged[datum.row] ? 'flagged' : 'passed'")
        .encode(
            color=alt.Color("state:N", title=None).scale(
                domain=states, range=[theme.BLUE, theme.RED]
            ),
            opacity=alt.when(selection).then(alt.value(0.85)).otherwise(alt.value(0.12)),
            tooltip=["sample:N", "snr:Q", "noise:Q", *["group:N"] * ("group" in rows)],
        )
    )
    points = base.mark_point(size=36).encode(
        shape=alt.Shape("state:N", title=None).scale(domain=states, range=["circle", "triangle"])
    )
    size = {"width": theme.get_plot_width(theme.count_columns(2)), "height": 150}

    def build_rank_plot(score: str, title: str, threshold: str) -> alt.LayerChart:
        x = alt.X(f"{score}_rank:Q", title="Rank, worst first").axis(tickMinStep=1)
        marks = points.encode(x, alt.Y(f"{score}:Q", title=title)).add_params(selection)
        rule = alt.Chart(pd.DataFrame({"one": [0]})).transform_calculate(at=threshold)
        rule = rule.mark_rule(strokeDash=[4, 3], color=theme.BLACK).encode(y="at:Q")
        return alt.LayerChart(layer=[rule, marks]).properties(**size)

    pca = points.encode(**common.build_component_axes(quality.components)).add_params(selection)
    rle = base.mark_bar().encode(
        alt.X("sample:N", sort=None, title="Samples, in the file's order").axis(
            labels=False, ticks=False
        ),
        alt.Y("q1:Q", title="RLE, middle half (log2)"),
        y2="q3:Q",
    )
    views = [
        build_rank_plot("snr", "Sample SNR (robust z)", "min_snr"),
        build_rank_plot("noise", "Noise score", "max_noise"),
        pca.properties(**size),
        rle.add_params(selection).properties(**size),
    ]
    parameters = {"min_snr": min_snr, "max_noise": max_noise, "flagged": scores["flagged"].tolist()}
    # Altair 6.3 warns of a selection that several views share, which is what links them.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Automatically deduplicated")
        return alt.concat(
            *views[1 if scores["snr"].isna().all() else 0 :],
            data=rows.round(3).reset_index(),
            columns=theme.count_columns(2),
            title=theme.title("Quality of each sample", quality.study.study),
        ).add_params(*(alt.param(name=name, value=value) for name, value in parameters.items()))
