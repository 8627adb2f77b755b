"""Write a chip in the layout of the Bioanalyzer's XML export."""

import base64
import math

import numpy as np
from lxml import etree

from rnaqc_core import files
from rnaqc_core.errors import InputError
from rnaqc_core.integrity._assays import SIMULATED_SUFFIX
from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane
from rnaqc_core.typing import PathLike


def write_chip(chip: Chip, path: PathLike) -> None:
    """Save a Bioanalyzer chip, such as a simulated one, as an XML file that `read` opens.

    The file contains the assay's title and each lane's name, trace and vendor's results. This is a
    small subset of a real export, and 2100 Expert cannot open it.

    Parameters
    ----------
    chip
        The chip. Each lane needs an evenly spaced trace that was not digitised from an image.
    path
        The output file.
    """
    if chip.instrument != BIOANALYZER:
        raise InputError(
            f"{chip.file}: only Bioanalyzer chips can be written, got {chip.instrument!r}"
        )
    samples = [_build_sample_element(lane, "Sample") for lane in chip.lanes]
    samples += [_build_sample_element(lane, "Ladder") for lane in chip.ladder_lanes]
    unit = next((lane.concentration_unit for lane in chip.lanes), "")
    title = chip.assay
    if chip.is_simulated:
        title = title.removesuffix(SIMULATED_SUFFIX) + SIMULATED_SUFFIX
    contents = _build_element(
        "Chip",
        _build_element("AssayHeader/Title", title),
        _build_element("AssayBody/DAAssaySetpoints/DAMAssayInfoMolecular/ConcentrationUnit", unit),
        _build_element("Files/File/Samples", *samples),
    )
    document = etree.tostring(_build_element("Chipset/Chips", contents), encoding="unicode")
    files.write_text(document, path)


def _build_sample_element(lane: Lane, category: str) -> etree._Element:
    trace = lane.trace
    if trace is None or trace.approximate or np.ptp(np.diff(trace.time)) > 1e-6:
        raise InputError(f"well {lane.well}: only a measured, evenly spaced trace can be written")
    results = {
        "DARRIN/Channel/RIN": lane.vendor_score,
        "DARFragment/Channel/rRNARatio": lane.vendor_ratio,
        "DARConcentration/Channel/TotalConcentration": lane.concentration,
    }
    signal = _build_element(
        "DASignals/DetectorChannels/Channel/SignalData",
        _build_element("ChannelID", "RedFluorescence"),
        _build_element("XStart", f"{trace.time[0]:.9g}"),
        _build_element("XStep", f"{trace.step:.9g}"),
        _build_element(
            "ProcessedSignal", base64.b64encode(trace.signal.astype("<f4").tobytes()).decode()
        ),
    )
    result_elements = [
        _build_element(path, repr(value))
        for path, value in results.items()
        if not math.isnan(value)
    ]
    name = "".join(filter(str.isprintable, lane.sample))
    labels = {"HasData": "true", "Category": category, "Name": name, "WellNumber": lane.well}
    return _build_element(
        "Sample",
        *(_build_element(tag, text) for tag, text in labels.items()),
        _build_element("DAResultStructures", *result_elements),
        signal,
    )


def _build_element(path: str, *contents: str | etree._Element) -> etree._Element:
    """Build the nested elements of `path`, with `contents` as the last one's text or children."""
    tags = path.split("/")
    root = leaf = etree.Element(tags[0])
    for tag in tags[1:]:
        leaf = etree.SubElement(leaf, tag)
    for content in contents:
        if isinstance(content, str):
            leaf.text = content
        else:
            leaf.append(content)
    return root
