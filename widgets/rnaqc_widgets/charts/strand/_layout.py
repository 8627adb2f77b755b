"""Plot titles, and the arrangement of two plots in a figure."""

import altair as alt

from rnaqc_widgets import theme

_MIN_PLOT_WIDTH = 180


def create_plot_title(text: str) -> alt.TitleParams:
    """Create the title of one plot in a figure, aligned with the plot's frame."""
    return alt.TitleParams(text, frame="group")


def get_half_width() -> int:
    """Return the width of each of the two plots in :func:`arrange_plots`."""
    return theme.get_plot_width(theme.count_columns(2, min_width=_MIN_PLOT_WIDTH))


def arrange_plots(*plots: theme.Chart, title: alt.TitleParams) -> theme.Chart:
    """Arrange two plots in a row, or in a column if the figure is narrow."""
    columns = theme.count_columns(2, min_width=_MIN_PLOT_WIDTH)
    return alt.concat(*plots, columns=columns, title=title)
