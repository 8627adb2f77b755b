"""The Altair theme of every chart, sized so that a figure prints with 8-point text.

The colours are Okabe and Ito's, which are distinguishable with every common form of colour
blindness.
"""

import textwrap
from dataclasses import dataclass
from typing import Any

import altair as alt

from rnaqc_core.errors import check_range
from rnaqc_widgets import render
from rnaqc_widgets.fonts import resolve_font

#: Any top-level Altair chart.
type Chart = (
    alt.Chart
    | alt.LayerChart
    | alt.FacetChart
    | alt.ConcatChart
    | alt.HConcatChart
    | alt.VConcatChart
)

#: Okabe–Ito blue, the default colour of marks.
BLUE = "#0072b2"
#: Okabe–Ito orange.
ORANGE = "#e69f00"
#: Okabe–Ito bluish green.
GREEN = "#009e73"
#: Okabe–Ito vermilion, for flagged samples and errors.
RED = "#d55e00"
#: Okabe–Ito reddish purple.
PURPLE = "#cc79a7"
#: Okabe–Ito sky blue.
SKY = "#56b4e9"
#: Okabe–Ito yellow.
YELLOW = "#f0e442"
#: The colour of text marks.
BLACK = "#222222"
#: The colour of axes and rules.
GREY = "#8c8c8c"
#: The colour of background marks.
LIGHT_GREY = "#e4e4e4"
#: The categorical colours, in order of use.
PALETTE = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED, BLACK, YELLOW, GREY]

_PIXELS_PER_MM = 96 / 25.4
_AXIS_PIXELS = 58
_PIXELS_PER_CHARACTER = 5.2


@dataclass
class _PageSettings:
    width_mm: float = 174
    font: str = "Arial, Liberation Sans, sans-serif"


_page_settings = _PageSettings()


def use(*, width_mm: float | None = None, font: str | None = None) -> None:
    """Enable the rnaqc theme and the offline renderer for all Altair charts in this process.

    Parameters
    ----------
    width_mm
        The printed width of a figure, from 80 to 500 mm. None keeps the current width, which is
        initially 174 mm.
    font
        The font family. None keeps the current font, which is initially Arial or Liberation Sans.
        If it is not installed, the system's substitute is used, with a warning.

    Examples
    --------
    >>> from rnaqc_widgets import theme
    >>> theme.use(width_mm=85)
    >>> round(theme.get_page_width())
    321
    >>> theme.use(width_mm=174)
    """
    if width_mm is not None:
        check_range("width_mm", width_mm, 80, 500)
        _page_settings.width_mm = width_mm
    if font:
        _page_settings.font = resolve_font(font)
    alt.theme.register("rnaqc", enable=True)(_build_config)
    alt.renderers.register("rnaqc", render.build_mimebundle)
    alt.renderers.enable("rnaqc")
    alt.data_transformers.disable_max_rows()
    # Debug mode validates every schema object on creation, which takes longer than rendering.
    alt.utils.schemapi.disable_debug_mode()


def get_page_width() -> float:
    """Return the total width of a figure, including its axes.

    Returns
    -------
    float
        The width in pixels, at 96 per inch.
    """
    return _page_settings.width_mm * _PIXELS_PER_MM


def get_plot_width(columns: int = 1) -> int:
    """Return the plot width at which a row of plots, with their axes, fills the figure.

    Parameters
    ----------
    columns
        The number of plots in the row.

    Returns
    -------
    int
        The width of one plot in pixels, at least 40.
    """
    return max(40, round(get_page_width() / columns - _AXIS_PIXELS))


def count_columns(max_columns: int, *, min_width: int = 100) -> int:
    """Return the number of plots that fit in one row of the figure.

    Parameters
    ----------
    max_columns
        The number of plots per row in a figure that is wide enough.
    min_width
        The minimum width of a plot in pixels.

    Returns
    -------
    int
        A number from 1 to `max_columns`.
    """
    return next(
        (count for count in range(max_columns, 1, -1) if get_plot_width(count) >= min_width), 1
    )


def title(text: str, data: str) -> alt.TitleParams:
    """Build a chart's title and subtitle, wrapped to the width of the figure.

    Parameters
    ----------
    text
        The title.
    data
        The subtitle. It should name the plotted data, and say so if that is simulated.

    Returns
    -------
    altair.TitleParams
        The value for a chart's ``title`` property.

    Examples
    --------
    >>> from rnaqc_widgets import theme
    >>> theme.title("RIN by lane", "A simulated chip").subtitle
    ['A simulated chip']
    """
    line_length = int(get_plot_width() / _PIXELS_PER_CHARACTER)
    return alt.TitleParams(
        textwrap.wrap(text, int(0.78 * line_length)),
        subtitle=textwrap.wrap(data, line_length),
        fontSize=13,
        fontWeight="bold",
        frame="bounds",
        offset=8,
    )


def _build_config() -> alt.theme.ThemeConfig:
    """Build the Vega-Lite configuration for the current width and font."""
    fonts = {"labelFontSize": 10, "titleFontSize": 11, "titleFontWeight": "normal"}
    legend = {"orient": "bottom", "labelLimit": 240, "titleLimit": 400, "offset": 8}
    # Side by side, two legends would widen a single-column figure.
    if count_columns(3) < 3:
        legend["layout"] = {"bottom": {"direction": "vertical", "margin": 4}}
    config: Any = {
        "font": _page_settings.font,
        "background": "white",
        "view": {"continuousWidth": get_plot_width(), "continuousHeight": 200, "stroke": None},
        "title": {
            "anchor": "start",
            "fontSize": 11,
            "subtitleFontSize": 10.5,
            "subtitleColor": "#555555",
        },
        "axis": fonts | {"gridColor": "#eeeeee", "domainColor": GREY, "tickColor": GREY},
        "legend": fonts | legend,
        "header": fonts | {"labelFontSize": 11, "labelFontWeight": "bold"},
        "concat": {"spacing": 14},
        "facet": {"spacing": 14},
        "mark": {"color": BLUE},
        "point": {"filled": True},
        "rule": {"color": GREY},
        "text": {"color": BLACK, "fontSize": 10},
        "range": {
            "category": PALETTE,
            "heatmap": {"scheme": "viridis"},
            "ramp": {"scheme": "viridis"},
            "ordinal": {"scheme": "viridis"},
            "diverging": {"scheme": "blueorange"},
        },
    }
    return {"config": config}
