"""Charts of the design, and of both assays' profiles over its groups."""

import altair as alt
import numpy as np
import pandas as pd

from rnaqc_core import validation
from rnaqc_widgets import theme

_KINDS = ["cross", "consecutive", "baseline"]
_KIND_COLOURS = alt.Scale(domain=_KINDS, range=[theme.BLUE, theme.ORANGE, theme.GREEN])
_CURVATURES = {"cross": -0.3, "consecutive": 0.0, "baseline": 0.3}


def comparisons(measured: validation.Measurements, *, data: str) -> theme.Chart:
    """Draw a line between every two groups that are compared (the paper's Figure 2).

    Parameters
    ----------
    measured
        The result of :func:`rnaqc_core.validation.measure`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    groups = measured.groups
    has_times = (groups["time"] != "").any()
    nodes = pd.DataFrame(
        {
            "x": groups["time"].map(_list_times(groups).index) if has_times else range(len(groups)),
            "y": pd.factorize(groups["condition"])[0] if has_times else 0,
            "assays": np.where(groups["qpcr"] > 0, "with qPCR", "no qPCR"),
        },
        index=groups.index,
    )
    fractions = np.linspace(0, 1, 21)
    points = []
    for line_index, (kind, reference, treated, _) in enumerate(measured.comparisons.to_numpy()):
        (x, y), (end_x, end_y) = nodes.loc[[reference, treated], ["x", "y"]].to_numpy()
        # Lines along a row bend, so that they pass the groups between their ends.
        curve = _CURVATURES[kind] * abs(end_x - x) * (y == end_y) * np.sin(np.pi * fractions)
        path = zip(
            fractions, x + (end_x - x) * fractions, y + (end_y - y) * fractions + curve, strict=True
        )
        points += [(line_index, kind, *point) for point in path]
    lines = pd.DataFrame(points, columns=["line", "kind", "along", "x", "y"]).round(3)
    y_domain = [min(lines["y"].min(), 0) - 0.4, max(lines["y"].max(), nodes["y"].max()) + 0.4]
    position = (
        alt.X(
            "x:Q", axis=None, scale=alt.Scale(domain=[-0.45, nodes["x"].max() + 0.45], nice=False)
        ),
        alt.Y("y:Q", axis=None, scale=alt.Scale(domain=y_domain[::-1], nice=False)),
    )
    dashes = alt.Scale(domain=_KINDS, range=[[1, 0], [6, 3], [2, 2]])
    edges = alt.Chart(lines).mark_line(strokeWidth=1.6)
    dots = alt.Chart(nodes.rename_axis("group").reset_index()).encode(*position)
    labels = dots.encode(text="group:N")
    offset = alt.expr("datum.y == 0 ? -14 : 15")
    fills = alt.Scale(domain=["with qPCR", "no qPCR"], range=[theme.BLACK, "white"])
    return alt.LayerChart(
        layer=[
            edges.encode(
                *position,
                color=alt.Color("kind:N", scale=_KIND_COLOURS, title="Comparison"),
                strokeDash=alt.StrokeDash("kind:N", scale=dashes, title="Comparison"),
                detail="line:N",
                order="along:Q",
            ),
            dots.mark_point(size=130, opacity=1, stroke=theme.BLACK).encode(
                fill=alt.Fill("assays:N", scale=fills, legend=None), tooltip=["group:N", "assays:N"]
            ),
            labels.mark_text(dy=offset, stroke="white", strokeWidth=3),
            labels.mark_text(dy=offset),
        ],
        width=min(theme.get_plot_width() + 45, 110 * (nodes["x"].max() + 1)),
        height=max(120, 60 * (nodes["y"].max() + 1)),
        title=theme.title(
            "The comparisons",
            data + ". Open circles have no qPCR." * bool((groups["qpcr"] == 0).any()),
        ),
    )


def profiles(
    measured: validation.Measurements, examples: pd.DataFrame, *, data: str
) -> theme.Chart:
    """Draw both assays' profiles of a few genes (the paper's Figure 3).

    Parameters
    ----------
    measured
        The result of :func:`rnaqc_core.validation.measure`.
    examples
        The result of :func:`rnaqc_core.validation.choose_examples`.
    data
        The subtitle, which names the data.

    Returns
    -------
    altair.TopLevelMixin
        The chart.
    """
    groups, first_group = measured.groups, measured.qpcr.profile.columns[0]
    assays = {"expression": measured.expression.profile, "qPCR": measured.qpcr.profile}
    levels = pd.concat({name: table.loc[examples.index] for name, table in assays.items()})
    levels = levels.sub(levels[first_group], axis="index").rename_axis(["assay", "gene"]).round(3)
    points = levels.melt(var_name="group", value_name="level", ignore_index=False).reset_index()
    points = points.dropna().join(groups[["condition", "time"]], on="group")
    has_times = (groups["time"] != "").any()
    x = (
        alt.X("time:N", sort=_list_times(groups))
        if has_times
        else alt.X("group:N", sort=list(groups.index))
    )
    condition_encoding = (
        {"strokeDash": alt.StrokeDash("condition:N", sort=None, title="Condition")}
        if has_times
        else {}
    )
    column_count = theme.count_columns(len(examples))
    panels = [
        alt.Chart(
            points[points["gene"] == gene], width=theme.get_plot_width(column_count) - 4, height=130
        )
        .mark_line(point=True)
        .encode(
            x.title("Time" if has_times else "Group").axis(labelAngle=0, labelLimit=60),
            alt.Y("level:Q", title=f"log2 fold change from {first_group}"),
            alt.Color("assay:N", title="Assay"),
            **condition_encoding,
        )
        .properties(
            title=alt.TitleParams(
                f"{row['outcome']}: {gene}",
                subtitle=f"direction {row['direction']:.2f}, amplitude {row['amplitude']:.2f}",
            )
        )
        for gene, row in examples.iterrows()
    ]
    title = theme.title("Genes that did and did not validate", data)
    shared_axis = alt.Resolve(scale=alt.ScaleResolveMap(y="shared"))
    return alt.ConcatChart(concat=panels, columns=column_count, title=title, resolve=shared_axis)


def _list_times(groups: pd.DataFrame) -> list[str]:
    """List the times in order, starting with those of the condition that has the most."""
    sizes = groups.groupby("condition")["time"].transform("size")
    return list(groups["time"][sizes.sort_values(ascending=False, kind="stable").index].unique())
