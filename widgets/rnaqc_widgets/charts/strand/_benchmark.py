"""The paper's figures, and the comparison of the three models."""

import altair as alt
import pandas as pd

from rnaqc_core import strand
from rnaqc_widgets import theme
from rnaqc_widgets.charts.strand._layers import (
    CALL_LABELS,
    CLASS_SCALE,
    MINUS_COLOR,
    PLUS_COLOR,
    create_cutoff_parameter,
    draw_histogram,
    draw_outcome_bars,
    draw_undecided_band,
    tabulate_outcomes,
)
from rnaqc_widgets.charts.strand._layout import arrange_plots, create_plot_title, get_half_width

_UNIT_SCALE = alt.Scale(domain=[0, 1])
_MODEL_SCALE = alt.Scale(domain=strand.MODELS, range=[theme.BLUE, theme.ORANGE, theme.BLACK])


def decision_values(real: strand.Trials, shuffled: strand.Trials, cutoff: float) -> theme.Chart:
    """Plot histograms of D for real and for shuffled alignments (Figure 3).

    Parameters
    ----------
    real, shuffled
        The results of ``Benchmark.trials`` for the two forms.
    cutoff
        The cutoff c, whose undecided interval is shaded.

    Returns
    -------
    Chart
        The two histograms, on a shared scale.
    """
    plots = [
        alt.layer(draw_undecided_band(), draw_histogram(trials)).properties(
            title=f"{name}: {trials.accuracy():.0%} on the right side of 0",
            width=theme.get_plot_width(),
            height=130,
        )
        for name, trials in (("Real", real), ("Columns shuffled", shuffled))
    ]
    title = theme.title(
        "Figure 3. D of real and shuffled alignments",
        f"{real.source}; {real.model} model, out of fold. Grey: undecided at c = {cutoff}.",
    )
    chart: theme.Chart = alt.vconcat(*plots, title=title).resolve_scale(y="shared")
    return chart.add_params(create_cutoff_parameter(cutoff))


def descriptor_curves(curves: pd.DataFrame, source: str) -> theme.Chart:
    """Plot the ROC curves of each subset of the descriptors (Figure 4).

    Parameters
    ----------
    curves
        The result of ``Benchmark.descriptor_curves``.
    source
        A description of the data, for the subtitle.

    Returns
    -------
    Chart
        One facet for each subset, with its AUC on real and on shuffled alignments.
    """
    curves = curves.round(3).assign(form=curves["form"].replace("whole", "real"))
    column_count = theme.count_columns(5, min_width=45)
    size = (theme.get_plot_width() - 14 * (column_count - 1)) // column_count
    form_scale = alt.Scale(domain=["real", "shuffled"], range=[theme.BLUE, theme.RED])
    base = alt.Chart().encode(color=alt.Color("form:N", scale=form_scale, title=None))
    rate_axis = alt.Axis(values=[0, 0.5, 1], format="~g")
    lines = base.mark_line(strokeWidth=1.5).encode(
        x=alt.X("fpr:Q", title="False positive rate", axis=rate_axis, scale=_UNIT_SCALE),
        y=alt.Y("tpr:Q", title="True positive rate", axis=rate_axis, scale=_UNIT_SCALE),
    )
    auc_labels = (
        base.transform_filter("datum.fpr == 1")
        .transform_calculate(
            label="'AUC ' + format(datum.auc, '.2f')", tpr="datum.form == 'real' ? 0.2 : 0.08"
        )
        .mark_text(align="right", dx=-2)
        .encode(x="fpr:Q", y="tpr:Q", text="label:N")
    )
    diagonal = alt.Chart().mark_line(color=theme.GREY, strokeWidth=0.5).encode(x="fpr:Q", y="fpr:Q")
    label_expression = "replace(replace(datum.value, /mean/g, ''), 'consmfe', 'cons')"
    header = alt.Header(title=None, labelExpr=label_expression, labelFontSize=10, labelPadding=2)
    order = list(dict.fromkeys(curves["descriptors"]))
    return (
        alt.LayerChart(data=curves, layer=[diagonal, lines, auc_labels], width=size, height=size)
        .facet(alt.Facet("descriptors:N", sort=order, header=header), columns=column_count)
        .properties(
            title=theme.title(
                "Figure 4. An SVM for each combination of descriptors",
                f"{source}; held-out families. Strand differences in mean folding energy (mfe), "
                "mean z-score (z), consensus energy (cons) and structure conservation index (sci).",
            )
        )
    )


def roc_curves(trials: strand.Trials, cutoff: float) -> theme.Chart:
    """Plot the ROC curve of each call as c goes from 0 to 0.95 (Figure 5).

    Parameters
    ----------
    trials
        The result of ``Benchmark.trials``.
    cutoff
        The cutoff c to highlight, in addition to 0 and the maximum of Youden's index.

    Returns
    -------
    Chart
        Two plots, with the undecided alignments included and excluded.
    """
    roc = trials.roc().round(4)
    best_cutoff = roc.groupby("cutoff")["youden"].mean().idxmax()
    nearest_cutoff = min(roc["cutoff"], key=lambda value: abs(value - cutoff))
    color = alt.Color(
        "strand:N",
        scale=alt.Scale(domain=["+", "-"], range=[PLUS_COLOR, MINUS_COLOR]),
        legend=alt.Legend(title="Call", labelExpr=CALL_LABELS, titleOrient="left"),
    )
    plots = []
    for name, suffix in (("Undecided counted", ""), ("Undecided left out", "_decided")):
        base = alt.Chart(roc).encode(
            x=alt.X(f"fpr{suffix}:Q", title="False positive rate", axis=alt.Axis(tickCount=5)),
            y=alt.Y(
                f"tpr{suffix}:Q",
                title="True positive rate",
                scale=alt.Scale(zero=False),
                axis=alt.Axis(labelFlush=True),
            ),
            order="cutoff:Q",
            tooltip=["strand:N", "cutoff:Q", f"tpr{suffix}:Q", f"fpr{suffix}:Q", "youden:Q"],
        )
        cutoffs = f"[0, {nearest_cutoff}, {best_cutoff}]"
        highlights = base.transform_filter(
            f"datum.strand == '+' && indexof({cutoffs}, datum.cutoff) >= 0"
        )
        labels = highlights.transform_calculate(
            label=f"'c = ' + datum.cutoff + (datum.cutoff == {best_cutoff} ? ' (best Youden)' : '')"
        ).mark_text(align="right", dx=-10, dy=alt.expr("datum.cutoff ? 13 : 0") if suffix else -8)
        layers = [
            base.mark_line(point=True, strokeWidth=1.2).encode(color=color),
            highlights.mark_point(filled=False, size=110, color=theme.BLACK),
            labels.encode(text="label:N"),
        ]
        plots.append(
            alt.LayerChart(
                layer=layers, title=create_plot_title(name), width=get_half_width(), height=220
            )
        )
    subtitle = f"{trials.source}; {trials.model} model, out of fold. One point for each 0.05 of c."
    return arrange_plots(
        *plots, title=theme.title("Figure 5. ROC curves over the cutoff", subtitle)
    )


def class_rates(trials: strand.Trials, cutoff: float) -> theme.Chart:
    """Plot the rates of right, undecided and wrong calls for each class of RNA.

    Parameters
    ----------
    trials
        The result of ``Benchmark.trials``.
    cutoff
        The cutoff c, in [0, 1].

    Returns
    -------
    Chart
        One stacked bar for each class, and one for all families.
    """
    return draw_outcome_bars(tabulate_outcomes(trials, cutoff)).properties(
        width=theme.get_plot_width() - 45,
        height=alt.Step(14),
        title=theme.title(
            f"Calls on known RNAs at c = {cutoff}",
            f"{trials.source}; {trials.model} model, out of fold, families weighted equally.",
        ),
    )


def model_comparison(benchmark: strand.Benchmark) -> theme.Chart:
    """Plot the accuracy of the three models by class, and against the call rate.

    Parameters
    ----------
    benchmark
        The result of ``strand.load_benchmark``.

    Returns
    -------
    Chart
        The two plots.
    """
    class_tables, curves = [], []
    for model in strand.MODELS:
        trials = benchmark.trials(model)
        class_tables.append(tabulate_outcomes(trials, 0).assign(model=model))
        rates = trials.sweep([step / 20 for step in range(20)]).reset_index(level="cutoff")
        call_rates = 1 - rates["undecided"]
        curves.append(
            rates.assign(model=model, called=call_rates, right=rates["right"] / call_rates)
        )
    color = alt.Color(
        "model:N", scale=_MODEL_SCALE, legend=alt.Legend(title="Model", titleOrient="left")
    )
    shape = alt.Shape("model:N", scale=alt.Scale(domain=strand.MODELS), legend=None)
    percent_axis = alt.Axis(format="%", tickCount=4, labelFlush=True)
    dots = (
        alt.Chart(
            pd.concat(class_tables).query("outcome == 'right'"), title=create_plot_title("At c = 0")
        )
        .mark_point(size=45, opacity=1, filled=False, strokeWidth=1.3)
        .encode(
            x=alt.X(
                "share:Q",
                title="Right calls",
                axis=percent_axis,
                scale=alt.Scale(zero=False, nice=4),
            ),
            y=alt.Y("class:N", title=None, scale=CLASS_SCALE, axis=alt.Axis(grid=True)),
            color=color,
            shape=shape,
            tooltip=["model:N", "class:N", "share:Q"],
        )
        .properties(width=get_half_width() - 35, height=250)
    )
    base = alt.Chart(pd.concat(curves).dropna().round(4)).encode(
        x=alt.X("called:Q", title="Alignments called", axis=percent_axis, scale=_UNIT_SCALE),
        y=alt.Y(
            "right:Q", title="Right among those", axis=percent_axis, scale=alt.Scale(zero=False)
        ),
        color=color,
        tooltip=["model:N", "cutoff:Q", "called:Q", "right:Q"],
    )
    tradeoff = alt.layer(base.mark_line(strokeWidth=1), base.mark_point().encode(shape=shape))
    title = theme.title(
        "The three models side by side",
        f"{benchmark.source}; out of fold, families weighted equally.",
    )
    size = {"width": get_half_width() - 35, "height": 250}
    return arrange_plots(
        dots,
        tradeoff.properties(title=create_plot_title("As c falls from 0.95 to 0"), **size),
        title=title,
    )
