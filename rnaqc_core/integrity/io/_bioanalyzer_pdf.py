"""The PDF report of 2100 Expert.

The run summary has a thumbnail of each sample under its name and result flag. The electropherogram
pages, which are often omitted, have a larger plot above each lane's overall results. Printed
values are taken from the text. Traces are digitised from the largest image of each lane.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pypdfium2 as pdfium

from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane
from rnaqc_core.integrity.io._digitise import digitise_plot
from rnaqc_core.integrity.io._fields import (
    normalise_text,
    parse_number,
    parse_quarter_hour_offset,
    parse_rin_label,
)
from rnaqc_core.integrity.io._merge import merge_lanes

#: A report of one chip has at most about 30 pages.
MAX_PAGES = 200
MAX_IMAGE_PIXELS = 20_000_000

_LADDER_WELL = "ladder"
_DEFAULT_SPAN = (17.0, 70.0)
_ASSAY = re.compile(r"Data Path:.*\n(.+)\n")
_CREATED = re.compile(r"Created:\nModified:\n(.*)")
_RUN = re.compile(r"^(.*) Page \d+ of \d+\s*$", re.MULTILINE)
_RESULTS = re.compile(r"Overall Results for (?:Ladder|sample (\d+))[ :]*(.*)")
_SPAN = re.compile(r"Minimum Visible Range \[s\] : (\d+)\s+Maximum Visible Range \[s\] : (\d+)")
_NUMBER = r"([\d.,]*\d)"


def parse_report(data: bytes, name: str) -> Chip:
    """Parse a report's printed values and digitise its traces."""
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise LimitError(f"it has {len(document)} pages; the limit is {MAX_PAGES}")
            return _parse_pages(list(document), name)
    except pdfium.PdfiumError as error:
        raise InputError("the PDF is corrupt or protected by a password") from error


def _parse_pages(pages: list[Any], name: str) -> Chip:
    texts = [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in pages]
    full_text = "\n".join(texts)
    assay = _ASSAY.search(full_text)
    if "2100 Expert" not in full_text or assay is None:
        raise InputError("the PDF is not a report from 2100 Expert, or is a scan of one")
    if len(set(_RUN.findall(full_text))) > 1:
        raise InputError("the PDF joins the reports of several chips; give each its own file")
    span_match = _SPAN.search(full_text)
    time_span = (float(span_match[1]), float(span_match[2])) if span_match else _DEFAULT_SPAN
    if not 10 <= time_span[1] - time_span[0] <= 500:
        raise InputError(
            f"its plots span {time_span[0]:g} to {time_span[1]:g} s, which no assay does"
        )

    lanes: dict[str, Lane] = {}
    for page, text in zip(pages, texts, strict=True):
        if "Overall Results for" in text:
            lanes |= {lane.well: lane for lane in _parse_detail_page(page, text, time_span)}
    for page, text in zip(pages, texts, strict=True):
        if "Run Summary" in text and "Chip Summary" not in text:
            lanes = _merge_thumbnails(lanes, list(_parse_thumbnails(page, time_span)))
    ladder = lanes.pop(_LADDER_WELL, None)
    samples = tuple(lanes[well] for well in sorted(lanes, key=int))
    ladders = (ladder,) if ladder else ()
    creation_offset = parse_quarter_hour_offset("".join(_CREATED.findall(full_text)[:1]))
    return Chip(
        name,
        BIOANALYZER,
        normalise_text(assay[1]),
        samples,
        ladders,
        creation_offset=creation_offset,
    )


def _merge_thumbnails(detailed_lanes: dict[str, Lane], thumbnails: list[Lane]) -> dict[str, Lane]:
    """Merge thumbnails, which have no well numbers, only if their names match in order."""
    lanes = dict(detailed_lanes)
    for thumbnail in thumbnails:
        lane = detailed_lanes.get(thumbnail.well, thumbnail)
        if lane.sample and not lane.sample.startswith(thumbnail.sample.removesuffix("...")):
            return detailed_lanes
        lanes[lane.well] = merge_lanes(lane, thumbnail)
    return lanes


def _find_plots(page: Any) -> list[Any]:
    """Return the images with the size and aspect ratio of a plot, in reading order."""
    plots = []
    for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = image.get_px_size()
        if width > 1.5 * height and 30_000 < width * height < MAX_IMAGE_PIXELS:
            plots.append(image)
    # Plots of one row share their top edge.
    return sorted(plots, key=lambda plot: (-round(plot.get_bounds()[3] / 10), plot.get_bounds()[0]))


def _digitise_lane(plot: Any, time_span: tuple[float, float]) -> Lane:
    """Return a lane with the trace and ladder of `plot`, or an empty lane."""
    bitmap = plot.get_bitmap()
    pixels = bitmap.to_numpy()
    result = digitise_plot(pixels[..., 2::-1], time_span) if bitmap.n_channels >= 3 else None
    if result is None:
        return Lane()
    trace, ladder = result
    return Lane(trace=trace, ladder=ladder, marker_time=ladder.times[0] if ladder else math.nan)


def _read_lines_above(page: Any, plot: Any, height: float) -> list[str]:
    """Return the lines of text within `height` PDF points above `plot`."""
    left, _, right, top = plot.get_bounds()
    text = page.get_textpage().get_text_bounded(left, top, right, top + height)
    return [normalise_text(line) for line in text.splitlines() if line.strip()]


def _parse_thumbnails(page: Any, time_span: tuple[float, float]) -> Iterator[Lane]:
    """Yield a lane for each thumbnail of a run summary page."""
    for well, plot in enumerate(_find_plots(page), start=1):
        sample, *flag_lines = _read_lines_above(page, plot, 25) or [""]
        rin = parse_rin_label(flag_lines[-1]) if flag_lines else math.nan
        yield replace(
            _digitise_lane(plot, time_span), well=str(well), sample=sample, vendor_score=rin
        )


def _parse_detail_page(page: Any, text: str, time_span: tuple[float, float]) -> Iterator[Lane]:
    """Yield a lane for each results block of an electropherogram page."""
    _, *parts = _RESULTS.split(text)
    blocks = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    plots = _find_plots(page)
    for index, (well, sample, results) in enumerate(blocks):
        lane = Lane()
        if len(plots) == len(blocks):
            lane = _digitise_lane(plots[index], time_span)
            sample = sample or " ".join(_read_lines_above(page, plots[index], 14)[-1:])
        concentration = re.search(rf"RNA Concentration: {_NUMBER} (\S+)", results)
        rin = re.search(rf"\(RIN\): {_NUMBER}", results)
        ratio = re.search(rf"rRNA Ratio \[.*\]: {_NUMBER}", results)
        yield replace(
            lane,
            well=well or _LADDER_WELL,
            sample=normalise_text(sample),
            vendor_score=_parse_printed_number(rin),
            vendor_ratio=_parse_printed_number(ratio),
            vendor_remark="Anomaly thresholds manually adapted." * ("manually adapted" in results),
            concentration=_parse_printed_number(concentration),
            concentration_unit=concentration[2] if concentration else "",
        )


def _parse_printed_number(match: re.Match[str] | None) -> float:
    # A report prints at most two decimals, so a mark before three digits is a thousands separator.
    return parse_number(re.sub(r"[.,](?=\d{3})", "", match[1])) if match else math.nan
