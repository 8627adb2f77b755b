"""Consensus secondary structures."""

import altair as alt
import pandas as pd

from rnaqc_core import strand
from rnaqc_widgets import theme

_PAIR_SCALE = alt.Scale(
    domain=["Watson-Crick", "G-U in some row", "broken in some row", "unpaired"],
    range=[theme.SKY, theme.ORANGE, theme.GREY, theme.LIGHT_GREY],
)
_HEIGHT = 230
_BASE_DISTANCE = 15  # between neighbours, in the units of ViennaRNA's layout
_MIN_LETTER_SPACING = 6.5


def structures(consensus: strand.Consensus, *, data: str = "") -> theme.Chart:
    """Draw the consensus structures of both strands at one scale, with G-U pairs highlighted.

    Parameters
    ----------
    consensus
        The result of ``strand.consensus``.
    data
        A description of the input, for the subtitle.

    Returns
    -------
    Chart
        The two drawings, each titled with its energy and its number of G-U pairs.
    """
    original_bases = consensus.bases
    rotated_bases = original_bases.assign(x=-original_bases["y"], y=original_bases["x"])
    half_width_size = pd.Series({"x": theme.get_plot_width(2) + 25, "y": _HEIGHT})
    half_height_size = pd.Series({"x": theme.get_plot_width() - 35, "y": _HEIGHT // 2})
    # Use the layout with the largest scale; elongated structures fit best stacked vertically.
    layouts = [
        (original_bases, half_width_size, 2),
        (original_bases, half_height_size, 1),
        (rotated_bases, half_height_size, 1),
    ]
    layout_bases, size, column_count = max(layouts, key=lambda layout: _compute_scale(*layout[:2]))
    scale, plots = _compute_scale(layout_bases, size), []
    for direction, name in (("+", "As given (+)"), ("-", "Reverse complement (−)")):
        bases, summary = (
            layout_bases[layout_bases["strand"] == direction],
            consensus.strands.loc[direction],
        )
        points = bases[["x", "y"]]
        centre = (points.min() + points.max()) / 2
        bases = bases.assign(**((points - centre) * scale + size / 2).round(1))
        energy = f"{summary['energy']:.1f} kcal/mol".replace("-", "−")
        heading = f"{name}: {energy}, {summary['wobble']} of {summary['pairs']} pairs G-U"
        plot = _draw_structure(bases, scale * _BASE_DISTANCE, size)
        plots.append(
            plot.properties(title=alt.TitleParams(heading, fontWeight="normal", fontSize=10))
        )
    title = theme.title(
        f"Consensus structures of {consensus.id[:60]}",
        "; ".join(filter(None, [data, consensus.note])),
    )
    return alt.concat(*plots, title=title, columns=column_count, spacing=14)


def _compute_scale(bases: pd.DataFrame, size: pd.Series) -> float:
    """Compute the pixels per layout unit at which both strands fit a plot of `size`."""
    by_strand = bases.groupby("strand")[["x", "y"]]
    extent = (by_strand.max() - by_strand.min()).max() + 3 * _BASE_DISTANCE
    return float(min((size / extent).min(), 1.0))


def _draw_structure(bases: pd.DataFrame, spacing: float, size: pd.Series) -> alt.LayerChart:
    """Draw one strand's backbone, pairs and bases; `spacing` is the base distance in pixels."""
    partners = bases.set_index("column")[["x", "y"]].add_prefix("to_")
    base = alt.Chart(bases.join(partners, on="partner")).encode(
        x=alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, int(size["x"])], nice=False)),
        y=alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[0, int(size["y"])], nice=False)),
    )
    color = alt.Color("pair:N", scale=_PAIR_SCALE, title=None, legend=alt.Legend(symbolSize=80))
    pair_lines = base.transform_filter("datum.partner > datum.column").mark_rule(strokeWidth=1.2)
    dots = base.mark_circle(size=(0.98 * spacing) ** 2, opacity=1)
    layers = [
        base.mark_line(color=theme.GREY, strokeWidth=0.6).encode(order="column:Q"),
        pair_lines.encode(x2="to_x:Q", y2="to_y:Q"),
        dots.encode(color=color, tooltip=["column:Q", "base:N", "pair:N"]),
        base.transform_filter("datum.column == 1").mark_text(text="5′", dx=-11, fontWeight="bold"),
    ]
    if spacing >= _MIN_LETTER_SPACING:
        layers.append(base.mark_text(fontSize=0.8 * spacing, dy=0.5).encode(text="base:N"))
    return alt.LayerChart(layer=layers, width=int(size["x"]), height=int(size["y"]))
