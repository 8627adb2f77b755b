"""Charts of the picks and of the evidence for them."""

from typing import Any

import altair as alt
import pandas as pd

from rnaqc_core import validation
from rnaqc_widgets import theme

_RANKING_STYLES = {
    "default": (theme.BLUE, "circle"),
    "paper": (theme.ORANGE, "diamond"),
    "fold change": (theme.GREEN, "triangle-up"),
    "p-value": (theme.PURPLE, "square"),
    "random": (theme.GREY, "cross"),
}


def picks(ranking: validation.Ranking, *, data: str) -> theme.Chart:
    """Draw the genes to test next, with their probabilities and intervals.

    Parameters
    ----------
    ranking
        The result of :func:`rnaqc_core.validation.rank`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    rows = pick_rows(ranking)
    view = picks_view(rows, min(theme.get_plot_width() - 30, 300), 15 * max(len(rows), 1))
    return view.properties(title=theme.title("The genes to test next", data))


def pick_rows(ranking: validation.Ranking) -> pd.DataFrame:
    """Build the table that :func:`picks_view` draws.

    Parameters
    ----------
    ranking
        The result of :func:`rnaqc_core.validation.rank`.

    Returns
    -------
    pandas.DataFrame
        One row for each pick, with its ``rank`` from 0.
    """
    rows = ranking.best[["probability", "lower", "upper", "comparison", "log2_fold_change"]]
    return rows.reset_index().round(4).assign(rank=range(len(rows)))


def picks_view(best: Any, width: int, height: int) -> alt.LayerChart:
    """Draw the picks, without a title.

    Parameters
    ----------
    best
        The result of :func:`pick_rows`, or a named data set that will hold it. A ``network``
        column of probabilities adds diamonds.
    width, height
        The size of the chart, in pixels.

    Returns
    -------
    altair.LayerChart
        The chart.
    """
    genes = alt.Chart(best).encode(
        y=alt.Y(
            "gene:N",
            sort=alt.EncodingSortField("rank", op="min"),
            title=None,
            axis=alt.Axis(labelOverlap=True, labelLimit=90, minExtent=62),
        ),
        tooltip=["gene:N", "probability:Q", "comparison:N", "log2_fold_change:Q"],
    )
    x = _build_share_axis("probability", "Probability of success")
    diamonds = genes.mark_point(
        shape="diamond", size=70, filled=False, color=theme.ORANGE, opacity=1
    )
    return alt.LayerChart(
        layer=[
            genes.mark_point(size=45, opacity=1).encode(x),
            genes.mark_rule(color=theme.BLUE, strokeWidth=1.5).encode(x="lower:Q", x2="upper:Q"),
            diamonds.transform_filter("isValid(datum.network)").encode(x="network:Q"),
        ],
        width=width,
        height=height,
    )


def performance(ranking: validation.Ranking, *, data: str) -> theme.Chart:
    """Draw the cross-validated success rates of the model and the baseline rankings.

    Parameters
    ----------
    ranking
        The result of :func:`rnaqc_core.validation.rank`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    table = ranking.performance
    pick_count = table["picks"].iloc[0]
    bars = alt.Chart(table.reset_index().round(4)).encode(
        x=_build_share_axis("success_rate", f"Passes among the best {pick_count} tested genes"),
        y=alt.Y("ranking:N", sort=None, title=None),
    )
    is_model = alt.when(alt.datum.ranking == "model")
    colour = is_model.then(alt.value(theme.BLUE)).otherwise(alt.value(theme.GREY))
    return alt.LayerChart(
        layer=[
            bars.mark_bar().encode(color=colour),
            bars.mark_text(align="left", dx=4).encode(
                text=alt.Text("success_rate:Q", format=".0%")
            ),
        ],
        width=min(theme.get_plot_width() - 45, 300),
        height=90,
        title=theme.title("Does learning help?", data),
    )


def agreement(ranking: validation.Ranking, *, data: str) -> theme.Chart:
    """Draw each tested gene's fold change by both assays, in its most significant comparison.

    Parameters
    ----------
    ranking
        The result of :func:`rnaqc_core.validation.rank`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    tested_genes = ranking.tested.reset_index().round(3)
    tested_genes["outcome"] = tested_genes["passed"].map({True: "passed", False: "failed"})
    limit = 1.1 * tested_genes[["log2_fold_change", "qpcr_log2_fold_change"]].abs().max().max()
    scale = alt.Scale(domain=[-limit, limit], nice=False)
    axes = (
        alt.X("log2_fold_change:Q", title="Expression data (log2 fold change)", scale=scale),
        alt.Y("qpcr_log2_fold_change:Q", title="qPCR (log2 fold change)", scale=scale),
    )
    diagonal = dict.fromkeys(["log2_fold_change", "qpcr_log2_fold_change"], (-limit, limit))
    outcomes = ["passed", "failed"]
    points = alt.Chart(tested_genes).mark_point(size=45)
    size = min(theme.get_plot_width(), 240)
    return alt.LayerChart(
        layer=[
            alt.Chart(pd.DataFrame(diagonal))
            .mark_line(color=theme.GREY, strokeWidth=1)
            .encode(*axes),
            points.encode(
                *axes,
                alt.Color("outcome:N", title=None).scale(
                    domain=outcomes, range=[theme.BLUE, theme.RED]
                ),
                alt.Shape("outcome:N", title=None).scale(
                    domain=outcomes, range=["circle", "cross"]
                ),
                tooltip=["gene:N", "comparison:N", "qpcr_p_value:Q", "probability:Q"],
            ),
        ],
        width=size,
        height=size,
        title=theme.title("The tested genes", data),
    )


def weights(model: validation.MarginModel, *, data: str) -> theme.Chart:
    """Draw the weight of each term of the default model, with two standard errors.

    Parameters
    ----------
    model
        The fitted model.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    table = model.weights_.drop("intercept")
    half_width = 2 * table["standard_error"]
    table = table.assign(low=table["weight"] - half_width, high=table["weight"] + half_width)
    terms = alt.Chart(table.reset_index().round(4)).encode(
        y=alt.Y(
            "term:N",
            sort=None,
            title=None,
            axis=alt.Axis(labelLimit=theme.get_plot_width() // 2 - 20),
        )
    )
    return alt.LayerChart(
        layer=[
            alt.Chart(pd.DataFrame({"weight": [0]})).mark_rule().encode(x="weight:Q"),
            terms.mark_rule(color=theme.BLUE).encode(x="low:Q", x2="high:Q"),
            terms.mark_point(size=40, opacity=1).encode(
                x=alt.X("weight:Q", title="Effect on the margin")
            ),
        ],
        width=theme.get_plot_width() // 2 + 50,
        height=15 * len(table),
        title=theme.title("What the model learnt", data),
    )


def methods(rates: pd.DataFrame, *, data: str) -> theme.Chart:
    """Draw every ranking's success rate, in each scenario and on average.

    Parameters
    ----------
    rates
        The result of :func:`rnaqc_core.validation.compare_on_maqc`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    means = rates.groupby(["success", "ranking"], sort=False)["success_rate"].mean().reset_index()
    rows = pd.concat(
        [
            rates.assign(scenario=rates["platform"] + ", " + rates["hits"]),
            means.assign(scenario="Mean"),
        ]
    )[["success", "scenario", "ranking", "success_rate"]].round(4)
    colours, shapes = zip(*_RANKING_STYLES.values(), strict=True)
    legend = alt.Legend(title="Ranked by", columns=5 if theme.get_plot_width() > 400 else 3)
    labels = list(rates["success"].unique())
    column_count = theme.count_columns(len(labels), min_width=200)
    font_weight = alt.expr("datum.value == 'Mean' ? 'bold' : 'normal'")
    panels = [
        alt.Chart(
            rows[rows["success"] == success],
            title=alt.TitleParams(f"Label: {success}", frame="group"),
        )
        .mark_point(size=36, opacity=1)
        .encode(
            _build_share_axis("success_rate", "Picks that pass"),
            alt.Y("scenario:N", sort=None, title=None)
            .scale(paddingInner=0, paddingOuter=0)
            .axis(
                labels=index % column_count == 0,
                grid=True,
                tickBand="extent",
                labelFontWeight=font_weight,
            ),
            alt.Color("ranking:N", legend=legend).scale(
                domain=list(_RANKING_STYLES), range=colours
            ),
            alt.Shape("ranking:N", legend=legend).scale(domain=list(_RANKING_STYLES), range=shapes),
            alt.YOffset("ranking:N").scale(domain=list(_RANKING_STYLES), padding=1),
            tooltip=["ranking:N", "success_rate:Q"],
        )
        .properties(width=(theme.get_plot_width() - 50) // column_count - 30, height=260)
        for index, success in enumerate(labels)
    ]
    title = theme.title("How often the picks pass", data)
    return alt.ConcatChart(concat=panels, columns=column_count, title=title)


def _build_share_axis(field: str, title: str) -> alt.X:
    """Build a horizontal axis for `field` from 0% to 100%."""
    axis = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])
    return alt.X(f"{field}:Q", title=title, axis=axis).scale(domain=[0, 1])
