"""Series matrices, and SOFT files of a data set, a series' family or a platform.

Tables are found by their ``!..._table_begin`` and ``_end`` markers, and lines end at LF only,
because submitters' descriptions contain stray carriage returns.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeGuard

import pandas as pd

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.typing import PathLike

_RECORD_START = re.compile(r'"?(\^(database|annotation|platform|dataset|series)|!series_)', re.I)
_TABLE_BEGIN = re.compile(r'\n"?!(\w+)_table_begin[^\n]*\n', re.I)
_SAMPLE_FIELDS = {
    "title": "title",
    "source_name_ch1": "source",
    "organism_ch1": "organism",
    "platform_id": "platform",
}


@dataclass(frozen=True)
class Record:
    """A GEO study.

    Attributes
    ----------
    table
        Probes by samples, as :func:`rnaqc_core.tables.read_table` gives it.
    samples
        One row per GSM: ``platform``, ``organism``, ``title``, ``source``, and the submitter's
        characteristics.
    platform
        The platform's table, or None if the file does not contain it.
    """

    table: pd.DataFrame
    samples: pd.DataFrame
    platform: pd.DataFrame | None = None


def is_record(path: object) -> TypeGuard[PathLike]:
    """Detect a series matrix or a SOFT file by its first lines.

    Parameters
    ----------
    path
        Any input.

    Returns
    -------
    bool
        Whether `path` is a regular file, possibly compressed, in one of those formats.
    """
    # A pipe can be read only once, so it is not inspected.
    if not isinstance(path, str | os.PathLike) or not Path(path).expanduser().is_file():
        return False
    return any(map(_RECORD_START.match, islice(files.iter_lines(path), 5)))


def read_samples(path: PathLike) -> pd.DataFrame:
    """Read the sample descriptions of a record, even if it has no expression values.

    Parameters
    ----------
    path
        A series matrix or a SOFT file, possibly compressed.

    Returns
    -------
    pandas.DataFrame
        One row per GSM, as in :attr:`Record.samples`.
    """
    return _parse_samples(files.read_text(path), str(path))


def read_record(path: PathLike) -> Record:
    r"""Read the expression values and the samples of a record.

    Parameters
    ----------
    path
        A series matrix, a GDS SOFT file or a family SOFT file of one platform, possibly compressed.

    Returns
    -------
    Record
        The values as submitted, the sample descriptions and any platform table.

    Examples
    --------
    >>> import tempfile
    >>> lines = [
    ...     "!Series_title\tAn example",
    ...     "!Sample_geo_accession\tGSM1\tGSM2",
    ...     "!Sample_characteristics_ch1\ttissue: liver\ttissue: lung",
    ...     "!series_matrix_table_begin",
    ...     "ID_REF\tGSM1\tGSM2",
    ...     "1007_s_at\t7.5\t8.1",
    ...     "!series_matrix_table_end",
    ... ]
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = Path(directory, "matrix.txt")
    ...     _ = path.write_text("\n".join(lines))
    ...     record = read_record(path)
    >>> record.samples["tissue"].to_dict()
    {'GSM1': 'liver', 'GSM2': 'lung'}
    """
    source_name, text = str(path), files.read_text(path)
    samples = _parse_samples(text, source_name)
    if samples["platform"].nunique() > 1:
        raise InputError(
            f"{source_name}: contains the platforms {format_items(samples['platform'].unique())}; "
            "each is a separate study, so use the series matrix of one"
        )
    table, platform, sample_columns = pd.DataFrame(), None, {}
    for kind, entity, entity_table in _iter_tables(text, source_name):
        if kind == "platform":
            platform = entity_table
        elif kind == "sample" and {"ID_REF", "VALUE"} <= set(entity_table.columns):
            values = tables.to_numbers(entity_table["VALUE"], source_name).set_axis(
                entity_table["ID_REF"]
            )
            sample_columns[entity] = values[~values.index.duplicated()]
        elif kind in ("series_matrix", "dataset"):
            table = entity_table
    if sample_columns:
        table = pd.DataFrame(sample_columns).rename_axis("ID_REF").reset_index()
    if table.empty:
        raise InputError(
            f"{source_name}: the series has no expression values. Sequencing series keep their "
            "counts in supplementary files: read that table instead"
        )
    return Record(table, samples, platform)


def read_platform(path: PathLike) -> tuple[pd.DataFrame, str]:
    """Read the probe table of a platform.

    Parameters
    ----------
    path
        A platform's SOFT or ``.annot`` file, possibly compressed.

    Returns
    -------
    table : pandas.DataFrame
        One row per probe, with every cell as text.
    organism : str
        The platform's organism, or "" if the file does not state it.
    """
    text = files.read_text(path)
    organism = re.search(r"\n!(?:annotation_)?platform_organism = ([^\r\n]+)", text, re.I)
    for kind, _, table in _iter_tables(text, str(path)):
        if kind == "platform":
            return table, organism[1].strip() if organism else ""
    raise InputError(f"{path}: contains no platform table")


def _iter_tables(text: str, source_name: str) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Yield ``(kind, accession of its entity, table)`` for each non-empty table in `text`."""
    position, line_number = 0, 1
    while begin := _TABLE_BEGIN.search(text, position):
        kind = begin[1].lower()
        end = re.compile(rf'\n"?!{kind}_table_end', re.I).search(text, begin.end() - 1)
        if end is None:
            raise InputError(f"{source_name}: the file is truncated: its table has no end marker")
        entities = re.findall(r"(?m)^\^\w+ = (\S+)", text[position : begin.start()])
        line_number += text.count("\n", position, begin.end())
        position = begin.end()
        if end.start() > position:
            table = tables.parse_table(
                text[position : end.start() + 1],
                source_name,
                separator="\t",
                numeric=kind != "platform",
                first_line=line_number,
                quoted=kind == "series_matrix",
            )
            yield kind, entities[-1] if entities else "", table


def _parse_samples(text: str, source_name: str) -> pd.DataFrame:
    """Parse the sample attributes of any kind of record into one row per sample."""
    fields: defaultdict[str, dict[str, str]] = defaultdict(dict)
    header = text[: begin.start()] if (begin := _TABLE_BEGIN.search(text)) else text
    if "!Sample_geo_accession\t" in header.replace('"', ""):
        attributes = _iter_matrix_attributes(header)
    elif "\n^DATASET" in "\n" + header:
        attributes = _iter_dataset_attributes(header)
    else:
        attributes = _iter_family_attributes(text)
    for sample, key, value in attributes:
        if key.startswith("characteristics"):
            label, colon, content = value.partition(":")
            key, value = (label.strip(), content.strip()) if colon else ("characteristics", value)
        elif (key := _SAMPLE_FIELDS.get(key, "")) == "":
            continue
        if value:  # one key may describe a sample several times
            previous_value = fields[sample].get(key)
            fields[sample][key] = f"{previous_value}; {value}" if previous_value else value
    if not fields:
        raise InputError(f"{source_name}: describes no samples; is it a platform file?")
    samples = pd.DataFrame(list(fields.values()), index=pd.Index(list(fields), name="sample"))
    return samples.reindex(columns=list(dict.fromkeys([*_SAMPLE_FIELDS.values(), *samples])))


def _iter_matrix_attributes(header: str) -> Iterator[tuple[str, str, str]]:
    """Yield ``(sample, key, value)`` from the header of a series matrix."""
    rows = [
        (key, [cell.strip().strip('"').replace("\r", " ") for cell in cells.split("\t")])
        for key, cells in re.findall(r'(?m)^"?!Sample_(\w+)"?\t([^\n]*)', header)
    ]
    accessions = dict(rows).get("geo_accession", [])
    for key, cells in rows:
        yield from ((sample, key, cell) for sample, cell in zip(accessions, cells, strict=False))


def _iter_dataset_attributes(header: str) -> Iterator[tuple[str, str, str]]:
    """Yield ``(sample, key, value)`` from the header of a GDS SOFT file."""
    dataset = dict(re.findall(r"(?m)^!dataset_(\w+) = ([^\r\n]*)", header))
    for sample in re.findall(r"(?m)^#(GSM\d+) = ", header):
        yield sample, "platform_id", dataset.get("platform", "")
        yield sample, "organism_ch1", dataset.get("sample_organism", "")
    for block in header.split("\n^SUBSET")[1:]:
        subset = dict(re.findall(r"(?m)^!subset_(\w+) = ([^\r\n]*)", block))
        for sample in re.findall(r"GSM\d+", subset.get("sample_id", "")):
            yield sample, "characteristics", f"{subset.get('type')}: {subset.get('description')}"


def _iter_family_attributes(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield ``(sample, key, value)`` from a family SOFT file."""
    for sample, block in re.findall(r"\n\^SAMPLE = (\S+)[^\n]*((?:\n![^\n]*)*)", text):
        for key, value in re.findall(r"\n!Sample_(\w+) = ([^\n]*)", block):
            yield sample, key, value.strip()
