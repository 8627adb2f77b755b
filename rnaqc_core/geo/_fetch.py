"""Download records from NCBI's Gene Expression Omnibus.

``RNAQC_GEO_URL`` names a mirror of GEO's file server to use instead of NCBI's.
"""

import gzip
import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from rnaqc_core import datasets, files
from rnaqc_core.errors import InputError, NotOnServerError, format_items
from rnaqc_core.geo._records import is_record, read_samples

_FILE_SERVER = "https://ftp.ncbi.nlm.nih.gov/geo"
_SERVER_DIRECTORIES = {"GSE": "series", "GDS": "datasets", "GPL": "platforms"}
_ACCESSION = re.compile(r"(GSE|GDS|GPL)(\d+)(?:-(GPL\d+))?", re.IGNORECASE)


def accession(source: object) -> str | None:
    """Recognise a GEO accession.

    Parameters
    ----------
    source
        Any input. ``GSEn``, ``GSEn-GPLm``, ``GDSn`` and ``GPLn`` match in any letter case, unless a
        file has that name.

    Returns
    -------
    str or None
        The accession in upper case, or None if `source` is not one.

    Examples
    --------
    >>> accession("gse14520"), accession("counts.tsv")
    ('GSE14520', None)
    """
    is_accession = isinstance(source, str) and _ACCESSION.fullmatch(source.strip())
    return str(source).strip().upper() if is_accession and not Path(str(source)).exists() else None


def find_study_accessions(text: str) -> frozenset[str]:
    """Find the series and data set accessions in a text.

    Parameters
    ----------
    text
        For example a file name. Only upper-case accessions match.

    Returns
    -------
    frozenset of str
        Each ``GSEn`` and ``GDSn``.
    """
    return frozenset(re.findall(r"G(?:SE|DS)\d+", text))


def series_parts(series: str) -> list[str]:
    """List the series matrices of a series.

    Parameters
    ----------
    series
        ``GSEn``. A ``-GPLm`` suffix is ignored.

    Returns
    -------
    list of str
        ``["GSEn"]``, or one ``GSEn-GPLm`` for each platform if the series has several.
    """
    record = series.upper().partition("-")[0]
    list_parts = partial(_list_parts, series=record)
    url = _build_url(record, "matrix/")
    return list_parts(datasets.fetch_file(f"geo/{record}_matrix.html", url, validate=list_parts))


def fetch_series(series: str) -> Path:
    """Download a series matrix.

    Parameters
    ----------
    series
        ``GSEn``, or ``GSEn-GPLm`` if the series has several platforms.

    Returns
    -------
    pathlib.Path
        The file in the cache. It is downloaded only once.
    """
    series, parts = series.upper(), series_parts(series)
    record, _, platform = series.partition("-")
    if series in parts:
        return _fetch_record(record, f"matrix/{series}_series_matrix.txt.gz")
    if parts != [record]:
        cause = f"the series has no {platform}" if platform else "each platform is its own study"
        raise InputError(f"{series}: {cause}; ask for {' or '.join(parts)}")
    path = _fetch_record(record, f"matrix/{record}_series_matrix.txt.gz")
    if platform not in (platforms := list(read_samples(path)["platform"].dropna().unique())):
        raise InputError(f"{series}: the series has no {platform}, only {format_items(platforms)}")
    return path


def fetch_dataset(dataset: str) -> Path:
    """Download the SOFT file of a curated data set.

    Parameters
    ----------
    dataset
        ``GDSn``.

    Returns
    -------
    pathlib.Path
        The file in the cache. It is downloaded only once.
    """
    return _fetch_record(dataset.upper(), f"soft/{dataset.upper()}.soft.gz")


def fetch_platform(platform: str) -> Path:
    """Download GEO's annotation of a platform or, if there is none, the submitter's table.

    Parameters
    ----------
    platform
        ``GPLn``.

    Returns
    -------
    pathlib.Path
        The file in the cache. It is downloaded only once.
    """
    platform = platform.upper()
    cache_name = f"geo/{platform}.txt"
    if not (datasets.find_local_path(cache_name) or datasets.get_cache_path(cache_name).exists()):
        with suppress(NotOnServerError):
            return _fetch_record(platform, f"annot/{platform}.annot.gz")
    # GEO's query pages reject scripted requests, so the table comes from the family file.
    url = _build_url(platform, f"soft/{platform}_family.soft.gz")
    return datasets.fetch_file(cache_name, url, validate=_check_platform, copy=_copy_platform)


def fetch_raw_archive(series: str) -> Path:
    """Download the tar archive of the raw files of a series.

    Parameters
    ----------
    series
        ``GSEn``.

    Returns
    -------
    pathlib.Path
        The file in the cache. It is downloaded only once.
    """
    file_name = f"{series.upper()}_RAW.tar"
    return datasets.fetch_file(f"geo/{file_name}", _build_url(series.upper(), f"suppl/{file_name}"))


def _fetch_record(record: str, path: str) -> Path:
    """Download `path` from the server directory of the accession `record`."""
    return datasets.fetch_file(
        f"geo/{Path(path).name}", _build_url(record, path), validate=_check_record
    )


def _list_parts(page: Path, series: str) -> list[str]:
    """List the series matrices of `series` that the directory listing `page` names."""
    pattern = rf"({series}(?:-GPL\d+)?)_series_matrix\.txt\.gz"
    if parts := sorted(set(re.findall(pattern, files.read_text(page)))):
        return parts
    raise InputError(f"the page lists no series matrix for {series}")


def _check_record(path: Path) -> None:
    """Raise InputError unless the download at `path` is a GEO record."""
    if not is_record(path):
        raise InputError("the response is not a GEO record")


def _check_platform(path: Path) -> None:
    """Raise InputError unless the download at `path` has a complete platform table."""
    _check_record(path)
    if not any(line.lower().startswith("!platform_table_end") for line in files.iter_lines(path)):
        raise InputError("the platform has no complete table of probes")


def _copy_platform(family: IO[bytes], output: IO[bytes]) -> None:
    """Decompress `family` up to the end of its platform, skipping gigabytes of samples."""
    with files.translate_read_errors("the response"), gzip.open(family) as lines:
        while (line := lines.readline(files.MAX_LINE)) and not line.startswith(
            (b"^SAMPLE", b"^SERIES")
        ):
            output.write(line)
            if line.lower().startswith(b"!platform_table_end") or output.tell() > files.MAX_BYTES:
                break


def _build_url(record: str, path: str) -> str:
    """Return the URL of `path` in the server directory of the accession `record`."""
    match = _ACCESSION.fullmatch(record)
    if match is None:
        raise InputError(f"expected a GEO accession such as GSE14520, got {record!r}")
    prefix, number = match[1], match[2]
    server = os.environ.get("RNAQC_GEO_URL", _FILE_SERVER).rstrip("/")
    return f"{server}/{_SERVER_DIRECTORIES[prefix]}/{prefix}{number[:-3]}nnn/{record}/{path}"
