"""Render charts as SVG, PNG, PDF and notebook output, and tables as HTML, all offline."""

import base64
import html
import io
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd
import vl_convert
from PIL import Image

from rnaqc_core import files, tables
from rnaqc_core.errors import check_choice

type Spec = dict[str, Any]
type Bundle = tuple[dict[str, Any], dict[str, Any]]

#: The file formats in which figures are saved.
FORMATS = ("svg", "png", "pdf")
# JupyterLab has no renderer for Vega-Lite 6; its renderer for version 5 draws these charts.
_VEGA_LITE_MIME_TYPE = "application/vnd.vegalite.v5+json"
_SCREEN_SCALE = 1.5
_PRINT_DPI = 300
_POINTS_PER_PIXEL = 72 / 96
_MAX_WRAPPED_COLUMNS = 6
_SVG_SIZE_PATTERN = re.compile(r'width="([\d.]+)" height="([\d.]+)"')


def to_svg(spec: Spec) -> str:
    """Render a chart as SVG, from which every other format is converted.

    Parameters
    ----------
    spec
        A Vega-Lite specification with inline data. No URL is ever loaded.

    Returns
    -------
    str
        The SVG document, sized in CSS pixels.
    """
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def shrink_to_width(svg: str, width: float) -> str:
    """Scale an SVG down, keeping its aspect ratio, if it is wider than `width`.

    Parameters
    ----------
    svg
        The SVG document.
    width
        The maximum width in pixels.

    Returns
    -------
    str
        The scaled document, or `svg` if it already fits.
    """
    return _scale_svg(svg, width / _get_svg_width(svg)) if _get_svg_width(svg) > width else svg


def _get_svg_width(svg: str) -> float:
    return float(_SVG_SIZE_PATTERN.findall(svg)[0][0])


def _scale_svg(svg: str, factor: float) -> str:
    """Multiply the width and height of the root element by `factor`."""

    def scale_size(size: re.Match[str]) -> str:
        return f'width="{factor * float(size[1]):.2f}" height="{factor * float(size[2]):.2f}"'

    return _SVG_SIZE_PATTERN.sub(scale_size, svg, 1)


def convert_svg(svg: str, file_format: str) -> bytes:
    """Convert an SVG to the content of a figure file; all formats print at the same size.

    Parameters
    ----------
    svg
        The SVG document.
    file_format
        ``"svg"``, ``"png"`` (300 dpi) or ``"pdf"``.

    Returns
    -------
    bytes
        The file's content.
    """
    check_choice("file_format", file_format, FORMATS)
    if file_format == "svg":
        return svg.encode()
    # vl-convert reads SVG lengths as points (72 per inch), not as CSS pixels (96 per inch).
    svg_in_points = _scale_svg(svg, _POINTS_PER_PIXEL)
    if file_format == "png":
        return vl_convert.svg_to_png(svg_in_points, ppi=_PRINT_DPI)
    return vl_convert.svg_to_pdf(svg_in_points)


def save_figure(svg: str, path: Path) -> None:
    """Write a figure file atomically.

    Parameters
    ----------
    svg
        The SVG document.
    path
        The output file, whose extension selects one of `FORMATS`.
    """
    content = convert_svg(svg, path.suffix.lower().lstrip("."))
    with files.writing(path) as temporary_path:
        temporary_path.write_bytes(content)


def build_png_bundle(svg: str) -> Bundle:
    """Build the static notebook output that exported HTML and GitHub display for a chart.

    Parameters
    ----------
    svg
        The SVG document.

    Returns
    -------
    tuple
        The MIME bundle's data and metadata.
    """
    image = Image.open(io.BytesIO(vl_convert.svg_to_png(svg, scale=_SCREEN_SCALE)))
    # A palette PNG is a sixth of the size, with no visible difference.
    buffer = io.BytesIO()
    image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(buffer, "PNG")
    png = base64.b64encode(buffer.getvalue()).decode()
    width = round(_get_svg_width(svg))
    return {"image/png": png, "text/plain": "<chart>"}, {"image/png": {"width": width}}


def build_mimebundle(spec: Spec, svg: str | None = None, **_: object) -> Bundle:
    """Build a chart's notebook output: interactive Vega-Lite, with a PNG fallback.

    Parameters
    ----------
    spec
        The Vega-Lite specification.
    svg
        `spec` as SVG, if it has already been rendered.

    Returns
    -------
    tuple
        The MIME bundle's data and metadata.
    """
    data, metadata = build_png_bundle(svg or to_svg(spec))
    return {_VEGA_LITE_MIME_TYPE: spec, **data}, metadata


def format_text_html(text: str, *, style: str = "") -> str:
    """Format plain text as an escaped HTML paragraph that MathJax ignores.

    Parameters
    ----------
    text
        The text. Its line breaks are preserved.
    style
        The paragraph's inline CSS, which is not escaped.

    Returns
    -------
    str
        The ``<p>`` element.
    """
    lines = html.escape(text).replace("\n", "<br>")
    return f'<p class="tex2jax_ignore mathjax_ignore" style="{style}">{lines}</p>'


def format_table_cells(table: pd.DataFrame, *, digits: int = 3) -> pd.DataFrame:
    """Format every cell of a table as a string, with rounded numbers.

    Parameters
    ----------
    table
        The table. A named index becomes the first column.
    digits
        The number of significant digits. A value close to one of the table's thresholds gets as
        many more as it takes to show which side it is on.

    Returns
    -------
    pandas.DataFrame
        The strings, which are empty for missing values.
    """

    def format_cell(value: Any, thresholds: Collection[float]) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return ""
        if not isinstance(value, float):
            return str(value)
        format_spec = ".0f" if abs(value) >= 10**digits else f".{digits}g"
        # Adding 0.0 turns -0.0 into 0.0.
        return tables.format_number(value + 0.0, format_spec, thresholds)

    thresholds = tables.get_thresholds(table)
    cells = table.reset_index(drop=not any(table.index.names), allow_duplicates=True).astype(object)
    for index, (label, column) in enumerate(cells.items()):
        column_thresholds = thresholds.get(label, ())
        cells.isetitem(index, [format_cell(value, column_thresholds) for value in column])
    return cells


def format_table_html(
    table: pd.DataFrame, *, digits: int = 3, rows: int = 200, height: int = 440
) -> str:
    """Format the first rows of a table as escaped HTML in a scrollable box.

    Parameters
    ----------
    table
        The table. A named index becomes the first column.
    digits
        The number of significant digits, as in :func:`format_table_cells`.
    rows
        The maximum number of rows. A line below the table reports any truncation.
    height
        The maximum height of the box in pixels.

    Returns
    -------
    str
        An HTML fragment, with its style sheet.
    """
    cells = format_table_cells(table.head(rows), digits=digits)

    def format_row(tag: str, values: Any) -> str:
        return "".join(f"<{tag}>{html.escape(str(value))}</{tag}>" for value in values)

    body = "".join(f"<tr>{format_row('td', values)}</tr>" for values in cells.to_numpy())
    # In a wide table, wrapping a long note would make its row very tall.
    white_space = "normal" if cells.shape[1] <= _MAX_WRAPPED_COLUMNS else "nowrap"
    truncation_note = (
        format_text_html(f"The first {rows} of {len(table):,} rows.") if len(table) > rows else ""
    )
    return (
        "<style>.rnaqc-table table{border-collapse:collapse;table-layout:auto;margin:0;"
        "font-size:12px;line-height:1.5}.rnaqc-table table :is(td,th){text-align:left;"
        "padding:2px 8px;max-width:none;white-space:inherit;"
        "border-bottom:1px solid #8884}</style>"
        '<div class="rnaqc-table tex2jax_ignore mathjax_ignore" '
        f'style="max-height:{height}px;overflow:auto;white-space:{white_space}"><table>'
        f"<thead><tr>{format_row('th', cells.columns)}</tr></thead><tbody>{body}</tbody></table>"
        f"</div>{truncation_note}"
    )
