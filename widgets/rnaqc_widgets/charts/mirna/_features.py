"""Charts of single arrays: surfaces, replicates, probes and the scanner's statistics."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from rnaqc_widgets import theme
from rnaqc_widgets.charts.mirna._encodings import (
    build_facet,
    build_group_colour,
    build_series_chart,
    compute_facet_layout,
    label_groups,
    plot_group_boxes,
)

_COLOUR_LIMIT_LOG2 = 0.5
_TILE_ASPECT = 1.7
_STATISTIC_LABELS = {
    "AddErrorEstimateGreen": "Additive error (counts)",
    "gNegCtrlAveBGSubSig": "Negatives' mean (counts)",
    "gNegCtrlSDevBGSubSig": "Negatives' SD (counts)",
    "gNonCtrlMedPrcntCVBGSubSig": "Replicate CV (%)",
    "gTotalSignal75pctile": "75th percentile (counts)",
    "outlier_percent": "Outlier features (%)",
    "non_uniform_percent": "Non-uniform features (%)",
    "saturated_percent": "Saturated features (%)",
}


def surfaces(residuals: pd.DataFrame, samples: Sequence[str], data: str) -> theme.Chart:
    """Plot the spatial residuals of arrays as images.

    Parameters
    ----------
    residuals
        From ``mirna.spatial_residuals``.
    samples
        The arrays to plot.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One image per array.
    """
    grid = residuals.reindex(
        pd.MultiIndex.from_product(
            [residuals.index.unique(level).sort_values() for level in (0, 1)]
        )
    )
    rows, cols = (grid.index.unique(level) for level in (0, 1))
    columns, width = compute_facet_layout(max(len(samples), 2), 4)
    scale = alt.Scale(
        scheme="blueorange", domain=[-_COLOUR_LIMIT_LOG2, _COLOUR_LIMIT_LOG2], clamp=True
    )
    chart: theme.Chart = (
        build_series_chart(grid[list(samples)].round(2) + 0.0)
        .properties(width=width, height=round(width * len(rows) / len(cols) / _TILE_ASPECT))
        .transform_calculate(
            row=f"floor(datum.index / {len(cols)})", col=f"datum.index % {len(cols)}"
        )
        .mark_rect(aria=False)
        .encode(
            x=alt.X("col:O", axis=None),
            y=alt.Y("row:O", axis=None),
            color=alt.Color("value:Q", scale=scale, title="Signal less its probe's median (log2)"),
            facet=build_facet("sample", samples, width).columns(columns),
        )
        .properties(
            title=theme.title(
                "The surface of each array", f"Data: {data}. Row 1, column 1 is at the top left."
            )
        )
    )
    return chart


def replicate_cv(statistics: pd.DataFrame, groups: pd.Series, data: str) -> theme.Chart:
    """Plot the agreement of each array's replicate features.

    Parameters
    ----------
    statistics
        From ``stats.box_statistics(100 * mirna.replicate_cv(arrays))``.
    groups
        Each sample's group, such as ``arrays.groups``.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One box per array.
    """
    chart = plot_group_boxes(statistics, groups, "CV of replicate features (%)")
    subtitle = (
        f"Data: {data}. Each box sums up an array's probes; whiskers: 5th to 95th percentile."
    )
    return chart.properties(title=theme.title("Agreement of replicate features", subtitle))


def scanner_statistics(scanner: pd.DataFrame, groups: pd.Series, data: str) -> theme.Chart:
    """Plot the main statistics of the scanner for each array.

    Parameters
    ----------
    scanner
        The table ``arrays.scanner``.
    groups
        Each sample's group, such as ``arrays.groups``.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One plot per statistic; only a title if the files have none.
    """
    table = scanner.filter(list(_STATISTIC_LABELS)).select_dtypes("number").round(3)
    if table.empty:
        subtitle = f"Data: {data}. These files hold none."
        return alt.Chart(
            mark="text", height=1, title=theme.title("The scanner's statistics", subtitle)
        )
    rows = table.assign(group=label_groups(groups)).rename_axis("sample").reset_index()
    columns = theme.count_columns(3, min_width=120)
    plots = [
        alt.Chart(
            rows,
            width=theme.get_plot_width(columns),
            height=80,
            title=alt.TitleParams(_STATISTIC_LABELS[name], frame="group"),
        )
        .mark_circle(size=35, opacity=0.9)
        .encode(
            x=alt.X(
                "sample:N",
                sort=None,
                axis=alt.Axis(title="Arrays, in order", labels=False, ticks=False),
            ),
            y=alt.Y(
                f"{name}:Q", title=None, axis=alt.Axis(tickCount=3), scale=alt.Scale(padding=6)
            ),
            color=build_group_colour(groups),
            tooltip=["sample:N", f"{name}:Q"],
        )
        for name in table.columns
    ]
    return alt.concat(
        *plots, columns=columns, title=theme.title("The scanner's statistics", f"Data: {data}.")
    )


def probes(signals: pd.DataFrame, groups: pd.Series, mirna: str, data: str) -> theme.Chart:
    """Plot the raw signal of one miRNA's probes by group.

    Parameters
    ----------
    signals
        From ``mirna.probe_signals``.
    groups
        Each sample's group, such as ``arrays.groups``.
    mirna
        The miRNA's name, for the title.
    data
        The name of the arrays, for the subtitle.

    Returns
    -------
    Chart
        One plot per probe.
    """
    rows = signals.round(3).melt(var_name="sample", ignore_index=False).reset_index()
    rows["group"] = rows["sample"].map(label_groups(groups))
    columns, width = compute_facet_layout(len(signals), 4)
    names = list(label_groups(groups).unique())
    has_room_for_labels = 6 * max(map(len, names)) * len(names) < width
    chart: theme.Chart = (
        alt.Chart(rows, width=width, height=130)
        .mark_circle(size=45, opacity=0.85)
        .encode(
            x=alt.X(
                "group:N",
                sort=names,
                title=None,
                axis=alt.Axis(labelAngle=0 if has_room_for_labels else -45),
            ),
            y=alt.Y("value:Q", title="Raw signal (log2)", scale=alt.Scale(zero=False)),
            color=build_group_colour(groups).legend(None),
            tooltip="sample:N",
            facet=build_facet("probe", signals.index, width).columns(columns),
        )
        .properties(
            title=theme.title(
                f"The probes of {mirna}",
                f"Data: {data}. A point is one array's median of replicates.",
            )
        )
    )
    return chart
