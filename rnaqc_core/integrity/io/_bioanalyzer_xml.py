"""Bioanalyzer XML exports and native ``.xad`` files.

Both hold a ``Chipset`` document. An export has a filtered trace and results for each lane. A
``.xad`` file has the document deflated inside a wrapper, one raw signal for all lanes, and the
RIN only as the text of each lane's result flag. User and computer names are never read.
"""

import base64
import binascii
import math
import struct
import zlib
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rnaqc_core import files
from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane, Trace
from rnaqc_core.integrity.io._fields import (
    normalise_text,
    parse_number,
    parse_quarter_hour_offset,
    parse_rin_label,
)
from rnaqc_core.integrity.traces._signal import apply_vendor_filter
from rnaqc_core.typing import Float64Array

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: A real file inflates to about 5 MB.
MAX_INFLATED_BYTES = 200_000_000

_RED_SIGNAL = "DetectorChannels/Channel/SignalData[ChannelID='RedFluorescence']"
_XAD_HEADER = struct.Struct("<5I56x")
_POINTS_PER_LANE = 1400
_FIRST_EXPORTED_POINT = 340
_SECONDS_PER_POINT = 0.05


def inflate_xad(wrapper: Element, name: str) -> Element:
    """Return the ``Chipset`` document inside a ``.xad`` file's ``compressed_data`` element."""
    try:
        compressed_data = base64.b64decode(wrapper.text or "")
        declared_size = _XAD_HEADER.unpack_from(compressed_data)[2]
        if declared_size > MAX_INFLATED_BYTES:
            raise LimitError(f"it would inflate to more than {MAX_INFLATED_BYTES:,} bytes")
        inflated_data = zlib.decompressobj(-15).decompress(
            compressed_data[_XAD_HEADER.size :], declared_size + 1
        )
        if len(inflated_data) != declared_size:
            raise InputError("its compressed data does not have the length that its header states")
        document = inflated_data.decode("utf-16-le")
    except (ValueError, struct.error, zlib.error) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            "its compressed data is corrupt or from an unknown version of 2100 Expert; "
            "export the run as XML"
        ) from error
    return files.parse_xml(document.encode(), name)


def parse_chipset(root: Element, name: str) -> Chip:
    """Parse the lanes that have data in a ``Chipset`` document."""
    chip = root.find("Chips/Chip")
    if chip is None:
        raise InputError("the Chipset document holds no chip")
    assay = normalise_text(chip.findtext("AssayHeader/Title"))
    unit = chip.findtext("AssayBody/DAAssaySetpoints/DAMAssayInfoMolecular/ConcentrationUnit")
    samples = [
        sample
        for sample in chip.iterfind("Files/File/Samples/Sample")
        if sample.findtext("HasData") == "true"
    ]
    # The ladder runs first, although it is listed last.
    samples.sort(key=lambda sample: sample.findtext("Category") != "Ladder")
    ladder_count = sum(sample.findtext("Category") == "Ladder" for sample in samples)
    lanes = [_parse_lane(sample, normalise_text(unit)) for sample in samples]
    if lanes and all(lane.trace is None for lane in lanes) and "rna" in assay.lower():
        traces = split_run_signal(chip, len(lanes))
        lanes = [replace(lane, trace=trace) for lane, trace in zip(lanes, traces, strict=False)]
    creation_offset = parse_quarter_hour_offset(chip.findtext("ChipInformation/CreationDate"))
    return Chip(
        name,
        BIOANALYZER,
        assay,
        lanes=tuple(lanes[ladder_count:]),
        ladder_lanes=tuple(lanes[:ladder_count]),
        creation_offset=creation_offset,
    )


def split_run_signal(chip: Element, lane_count: int) -> list[Trace]:
    """Split a chip's raw signal into `lane_count` filtered traces, in acquisition order."""
    channel = chip.find(f"RawSignals/{_RED_SIGNAL}")
    if channel is None:
        raise InputError("it holds neither the lanes' traces nor the run's raw signal")
    signal = _decode_array(channel, "RawSignal", "<f4")
    steps = _decode_array(channel, "ScriptStep", "<u2")[: len(signal)]
    edges = np.flatnonzero(np.diff(steps, prepend=-1, append=-1))
    # Pico scripts start with conditioning steps of the same length, so take the last ones.
    starts = edges[:-1][np.diff(edges) == _POINTS_PER_LANE][-lane_count:]
    acquired_count = parse_number(chip.findtext("NumberOfAcquiredSamples"))
    if len(starts) < lane_count or acquired_count != lane_count:
        raise InputError(
            f"its raw signal cannot be matched to its {lane_count} lanes; export the run as XML"
        )
    time = np.asarray(np.arange(_FIRST_EXPORTED_POINT, _POINTS_PER_LANE) * _SECONDS_PER_POINT)
    return [
        Trace(
            time,
            apply_vendor_filter(signal[start : start + _POINTS_PER_LANE])[_FIRST_EXPORTED_POINT:],
        )
        for start in starts
    ]


def _parse_lane(sample: Element, unit: str) -> Lane:
    def parse_result(path: str) -> float:
        return parse_number(sample.findtext(f"DAResultStructures/{path}"))

    rin = parse_result("DARRIN/Channel/RIN")
    if math.isnan(rin):
        rin = parse_rin_label(sample.findtext("ResultFlagCommonLabel"))
    remarks = (normalise_text(error.text) for error in sample.iterfind("Errors/Error/Description"))
    return Lane(
        well=normalise_text(sample.findtext("WellNumber")),
        sample=normalise_text(sample.findtext("Name")),
        trace=_parse_trace(sample),
        vendor_score=rin or math.nan,  # 0 stands for N/A
        vendor_ratio=parse_result("DARFragment/Channel/rRNARatio"),
        vendor_remark=" ".join(dict.fromkeys(remarks)),
        concentration=parse_result("DARConcentration/Channel/TotalConcentration"),
        concentration_unit=unit,
    )


def _parse_trace(sample: Element) -> Trace | None:
    channel = sample.find(f"DASignals/{_RED_SIGNAL}")
    if channel is None or not channel.findtext("ProcessedSignal"):
        return None
    signal = _decode_array(channel, "ProcessedSignal", "<f4")
    start, step = parse_number(channel.findtext("XStart")), parse_number(channel.findtext("XStep"))
    return Trace(start + step * np.arange(len(signal)), signal)


def _decode_array(channel: Element, tag: str, dtype: str) -> Float64Array:
    """Decode the base64 array in the child `tag`; raise InputError if it is invalid."""
    try:
        values = np.frombuffer(binascii.a2b_base64(channel.findtext(tag) or ""), dtype)
    except ValueError as error:
        raise InputError(f"the {tag} near line {channel.sourceline} is corrupt") from error
    if not np.isfinite(values).all():
        raise InputError(
            f"the {tag} near line {channel.sourceline} holds values that are not finite"
        )
    return values.astype(np.float64)
