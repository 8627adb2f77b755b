"""Read users' files within stated limits, and write results whole or not at all."""

from ._containers import parse_xml, read_archive
from ._labels import label_paths, select_closest_paths
from ._pipes import UPLOAD_PREFIX, PipeCopy, copy_pipe, get_base_directory, is_temporary_copy
from ._read import (
    MAX_BYTES,
    MAX_LINE,
    PathLike,
    decode,
    gunzip,
    iter_lines,
    read_bytes,
    read_text,
    reading,
    stem,
)
from ._results import check_replaceable, compute_checksum, list_input_files, stage_results
from ._verify import verify_download
from ._write import write_text, writing, writing_folder

__all__ = [
    "MAX_BYTES",
    "MAX_LINE",
    "UPLOAD_PREFIX",
    "PathLike",
    "PipeCopy",
    "check_replaceable",
    "compute_checksum",
    "copy_pipe",
    "decode",
    "get_base_directory",
    "gunzip",
    "is_temporary_copy",
    "iter_lines",
    "label_paths",
    "list_input_files",
    "parse_xml",
    "read_archive",
    "read_bytes",
    "read_text",
    "reading",
    "select_closest_paths",
    "stage_results",
    "stem",
    "verify_download",
    "write_text",
    "writing",
    "writing_folder",
]
