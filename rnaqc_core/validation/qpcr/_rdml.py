"""RDML 1.0 to 1.3: XML, usually zipped, whose reactions hold a Cq for each target.

The XML inside the archive may have any name. Fluorescence, melting curves, efficiencies and
reactions marked as excluded are ignored.
"""

import io
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError
from rnaqc_core.typing import PathLike

if TYPE_CHECKING:
    from lxml.etree import _Element

_SUFFIXES = (".rdml", ".rdm", ".xml", ".lc96p")
_COLUMNS = ["run", "well", "sample", "target", "task", "cq", "corrCq", "call"]


def is_rdml(path: PathLike) -> bool:
    """Test whether `path` has an RDML extension or, without any, is XML or a zip of XML files."""
    if suffix := Path(path).suffix.lower():
        return suffix in _SUFFIXES
    data = files.read_bytes(path)
    if data.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(data)):
        return b"[Content_Types].xml" not in data  # which every XLSX workbook has
    return data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def read_rdml(path: PathLike) -> pd.DataFrame:
    """List the `plate`, `well`, `sample`, `target`, `task` and `value` (the Cq) of every reaction.

    Each run is a plate. The Cq is ``corrCq``, which is corrected for differences between runs,
    where the file has one. A reaction that LightCycler software calls negative or `invalid` has
    no Cq.
    """
    data = files.read_bytes(path)
    documents = [data]
    if data.startswith(b"PK"):
        members = files.read_archive(path, include=lambda name: name.lower().endswith(".xml"))
        documents = [content for _, content in members]
    roots = [files.parse_xml(document, path) for document in documents]
    root = next((root for root in roots if root.tag.rpartition("}")[2] == "rdml"), None)
    if root is None:
        raise InputError(f"{path}: holds no RDML document")

    # Since RDML 1.3, a sample may have a type for each target beside its general one.
    tasks = {
        (sample.get("id"), task.get("targetId")): (task.text or "").strip()
        for sample in root.iterfind("{*}sample")
        for task in sample.iterfind("{*}type")
    }
    calls = {
        key: call
        for other_root in roots
        if other_root is not root
        for key, call in _read_calls(other_root)
    }
    rows = [
        (
            str(run_number),
            reaction.get("id"),
            sample,
            target,
            tasks.get((sample, target)) or tasks.get((sample, None)),
            result.findtext("{*}cq"),
            result.findtext("{*}corrCq"),
            calls.get((run.get("id"), reaction.get("id"), target)),
        )
        for run_number, run in enumerate(root.iterfind(".//{*}run"), 1)
        for reaction in run.iterfind("{*}react")
        for sample in _list_child_ids(reaction, "sample")
        for result in reaction.iterfind("{*}data")
        for target in _list_child_ids(result, "tar")
        if result.findtext("{*}excl", "false").strip().lower() == "false"
    ]
    wells = pd.DataFrame(rows, columns=_COLUMNS, dtype="str")
    cycles = wells[["cq", "corrCq"]].set_axis(pd.Index(wells["well"], name="well"))
    cycles = tables.to_numbers(cycles, str(path)).set_axis(wells.index)
    # The standard writes -1 for a value that is not available.
    cq, corrected_cq = (column.where(column > 0) for _, column in cycles.items())
    # The correction is per run and target, so a reaction without one gets their median correction.
    shifts = (corrected_cq - cq).groupby([wells["run"], wells["target"]]).transform("median")
    corrected_cq = corrected_cq.fillna(cq + shifts.fillna(0))
    return wells.assign(
        plate=wells["run"],
        value=corrected_cq.mask(wells["call"].isin(["negative", "invalid"])),
        invalid=wells["call"] == "invalid",
    )


def _list_child_ids(parent: _Element, tag: str) -> list[str | None]:
    return [child.get("id") for child in parent.iterfind("{*}" + tag)]


def _read_calls(root: _Element) -> list[tuple[tuple[str | None, ...], str]]:
    """List the calls in Roche's ``calculated_data.xml``, by run, reaction and target."""
    return [
        ((run.get("id"), reaction.get("id"), graph.get("targetId")), call.strip().lower())
        for run in root.iterfind(".//{*}run")
        for reaction in run.iterfind("{*}react")
        for graph in reaction.iterfind("{*}factGraph")
        if (call := graph.findtext("{*}call"))
    ]
