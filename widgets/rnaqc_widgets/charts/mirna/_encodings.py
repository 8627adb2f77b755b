"""Data formats, encodings and layouts that the microRNA charts share."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd

from rnaqc_widgets import theme
from rnaqc_widgets.charts import common

# Captures the barcode and the position in a name such as
# US45102955_251911812798_S01_miRNA_107_Sep09_1_2, whose suffix is the same on every slide.
_SCANNER_NAME_PATTERN = "^(?:.*_)?(25[0-9]{10})_.*(_[0-9]_[0-9])(?:_GeneView)?$"


def to_inline_csv(table: pd.DataFrame) -> alt.InlineData:
    """Embed `table` as CSV, which is a quarter of the size of JSON records."""
    text = table.to_csv(index=False, float_format="%.4g", lineterminator="\n")
    column_types = dict.fromkeys(map(str, table.select_dtypes("number")), "number")
    return alt.InlineData(text, format=alt.CsvDataFormat(type="csv", parse=column_types))


def build_series_chart(table: pd.DataFrame, groups: pd.Series | None = None) -> alt.Chart:
    """Build a chart with the fields ``sample``, ``index`` and ``value`` for each cell."""
    packed_values = [" ".join(f"{value:g}" for value in column) for _, column in table.items()]
    rows = pd.DataFrame({"sample": table.columns, "packed": packed_values})
    if groups is not None:
        rows["group"] = rows["sample"].map(label_groups(groups))
    chart: alt.Chart = (
        alt.Chart(rows)
        .transform_calculate(text="split(datum.packed, ' ')", index=f"sequence({len(table)})")
        .transform_flatten(["text", "index"])
        .transform_calculate(value="toNumber(datum.text)")
    )
    return chart


def label_groups(groups: pd.Series) -> pd.Series:
    """Give the arrays without a group a label, so that charts draw them too."""
    return groups.fillna("(no group)")


def build_group_style(groups: pd.Series) -> dict[str, Any]:
    """Build the title, scale and legend that give each group the same colour in every chart."""
    names = list(label_groups(groups).unique())
    legend = alt.Legend(columns=theme.count_columns(5)) if len(names) <= 20 else None
    return {"title": "Group", "scale": alt.Scale(domain=names), "legend": legend}


def build_group_colour(groups: pd.Series) -> alt.Color:
    """Build the colour encoding of the field ``group``."""
    return alt.Color("group:N", **build_group_style(groups))


def compute_facet_layout(
    plot_count: int, max_columns: int, *, min_width: int = 100
) -> tuple[int, int]:
    """Return the column count and the plot width for `plot_count` plots with a shared y axis."""
    column_count = min(plot_count, theme.count_columns(max_columns, min_width=min_width))
    return column_count, (theme.get_plot_width() - 16 * (column_count - 1)) // column_count


def build_label_expression(max_length: int) -> str:
    """Build a Vega expression that abbreviates scanner file names and truncates on the left."""
    short_label = f"replace(datum.value, regexp('{_SCANNER_NAME_PATTERN}'), '$1$2')"
    return f"truncate({short_label}, {max_length}, 'left')"


def build_sample_axis(sample_count: int) -> alt.Axis:
    """Build the shared sample axis, with labels from :func:`build_label_expression`."""
    axis = common.build_sample_axis(sample_count)
    axis["labelExpr"] = build_label_expression(20)
    return axis


def plot_group_boxes(statistics: pd.DataFrame, groups: pd.Series, y_title: str) -> alt.LayerChart:
    """Plot one box per array, coloured by its group."""
    chart = common.plot_boxes(
        statistics.assign(group=label_groups(groups)),
        y_title=y_title,
        color=build_group_colour(groups),
    )
    for layer in chart.layer:
        layer.encoding.x["axis"] = build_sample_axis(len(statistics))
    return chart


def build_facet(field: str, order: Iterable[str], width: int) -> alt.Facet:
    """Build a facet with one plot per value of `field`, in `order`."""
    header = alt.Header(
        title=None, labelExpr=build_label_expression(width // 6), labelPadding=3, labelFontSize=10
    )
    return alt.Facet(f"{field}:N", sort=list(dict.fromkeys(order)), header=header)
