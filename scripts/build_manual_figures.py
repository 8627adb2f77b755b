"""Redraw the manual's figures in docs/images/ from the shipped examples.

Usage: python -m scripts.build_manual_figures
"""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path

import altair as alt
from PIL import Image

from rnaqc_core import integrity, mirna, snr, strand, study, validation
from rnaqc_widgets import charts, theme

_IMAGE_DIRECTORY = Path(__file__).parents[1] / "docs" / "images"
_SCALE_FACTOR = 2


def draw_integrity() -> theme.Chart:
    """Draw the traces of the simulated example chip."""
    scores = integrity.score(integrity.simulate_example())
    title = theme.title("Electropherograms", "A simulated chip")
    return charts.integrity.electropherograms(scores).properties(title=title)


def draw_mirna() -> theme.Chart:
    """Draw the checks on the simulated example arrays."""
    arrays = mirna.simulate_example()
    return charts.mirna.verdicts(mirna.assess(arrays), arrays.name)


def draw_snr() -> theme.Chart:
    """Draw the sample scores of the bladder study."""
    return charts.snr.samples(snr.assess(snr.example("bladder"), groups="tumour"))


def draw_validation() -> theme.Chart:
    """Draw the best picks of the simulated study, and the cross-validated success rates."""
    ranking = validation.rank(validation.simulate_study().read(), success="amplitude")
    picks = charts.validation.picks(ranking, data="A simulated study")
    performance = charts.validation.performance(ranking, data="A simulated study")
    return alt.HConcatChart(hconcat=[picks, performance])


def draw_strand() -> theme.Chart:
    """Draw the calls on the example alignments."""
    scores = strand.score(strand.read(strand.example_file()))
    return charts.strand.calls(scores, 0.5, data="Rfam examples")


def draw_study() -> theme.Chart:
    """Draw the action for each sample of the simulated case."""
    with tempfile.TemporaryDirectory() as directory:
        table = study.assess(study.simulate_case(directory)).table()
    description = "24 real leukaemias with simulated chips, batches and faults"
    return charts.study.actions(table.reset_index(), table.columns, data=description)


FIGURES: dict[str, Callable[[], theme.Chart]] = {
    "integrity": draw_integrity,
    "mirna": draw_mirna,
    "snr": draw_snr,
    "validation": draw_validation,
    "strand": draw_strand,
    "study": draw_study,
}


def save_png(chart: theme.Chart, path: Path) -> None:
    """Write `chart` as a PNG with a 256-colour palette, which keeps the file small."""
    buffer = io.BytesIO()
    chart.save(buffer, format="png", scale_factor=_SCALE_FACTOR)
    image = Image.open(buffer).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    image.save(path, optimize=True)


if __name__ == "__main__":
    for name, draw_figure in FIGURES.items():
        save_png(draw_figure(), _IMAGE_DIRECTORY / f"{name}.png")
