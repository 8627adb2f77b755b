"""Read instrument files, directories and archives into chips."""

import os
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rnaqc_core import files, parallel
from rnaqc_core.errors import InputError, warn
from rnaqc_core.integrity._chips import Chip
from rnaqc_core.integrity.io._detect import MAX_FILE_BYTES, create_error_chip, parse_file
from rnaqc_core.integrity.io._merge import merge_export_files, merge_run_copies
from rnaqc_core.integrity.io._runs import Run, build_natural_sort_key, find_runs, is_export_name
from rnaqc_core.typing import PathLike


def read(paths: PathLike | Iterable[PathLike], *, jobs: int | None = None) -> list[Chip]:
    """Read Bioanalyzer, TapeStation and Fragment Analyzer runs.

    Formats are detected from the content, and files may be gzipped. The files of one export (a
    trace, its ladder and its results) are matched by name, so one of their paths is sufficient.
    Copies of a run in several formats, such as ``run.xad`` and ``run.pdf``, are merged.

    Parameters
    ----------
    paths
        Files, zip archives, or directories to search recursively.
    jobs
        The number of processes for many runs. The default is one per core.

    Returns
    -------
    list of Chip
        One chip per run, in input order. An unreadable file gives a warning, and a chip with no
        lanes and the error in `Chip.problem`.

    Raises
    ------
    InputError
        If a path does not exist, or no file could be read.

    Examples
    --------
    >>> import tempfile
    >>> from rnaqc_core import integrity
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     integrity.write_chip(integrity.simulate_chip({"liver": 0.1}), f"{directory}/run.xml")
    ...     (chip,) = integrity.read(directory)
    >>> chip.instrument, [(lane.well, lane.sample) for lane in chip.lanes]
    ('Bioanalyzer', [('1', 'liver')])
    """
    input_paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    sources = [files.copy_pipe(path) for path in input_paths]
    runs = find_runs(sources)
    if not runs:
        raise InputError("paths is empty; expected at least one instrument file or directory")
    chips = [
        chip for run_chips in parallel.parallel_map(read_run, runs, jobs=jobs) for chip in run_chips
    ]
    report_unreadable_files(chips)
    return chips


def read_run(run: Run) -> list[Chip]:
    """Parse and merge the files of one run."""

    def get_label(path: Path) -> str:
        return run.labels.get(path, str(path))

    def parse_files(paths: list[Path]) -> list[Chip]:
        return [parse_file(run.working_directory / path, get_label(path)) for path in paths]

    copies: list[Chip] = []
    archive_chips: list[Chip] = []
    for export in run.exports:
        first_path = export.requested_paths[0]
        if first_path.suffix.lower() == ".zip":
            archive_chips += _read_zip(run.working_directory / first_path, get_label(first_path))
        else:
            copies += merge_export_files(
                parse_files(export.requested_paths), parse_files(export.companion_paths)
            )
    return merge_run_copies(copies) + archive_chips


def report_unreadable_files(chips: list[Chip]) -> None:
    """Warn about each unreadable file, or raise InputError if all are unreadable."""
    problems = [f"{chip.file}: {chip.problem}" for chip in chips if chip.problem]
    if len(problems) == len(chips):
        suffix = f" (and {len(chips) - 1} more files cannot be read)" if len(chips) > 1 else ""
        raise InputError(problems[0] + suffix)
    for problem in problems:
        warn(problem)


def _read_zip(path: Path, archive_label: str) -> list[Chip]:
    """Extract an archive's instrument files to a temporary directory, and read their runs."""

    def is_instrument_file(name: str) -> bool:
        return is_export_name(name) and not name.lower().endswith(".zip")

    with tempfile.TemporaryDirectory(prefix="rnaqc-") as directory:
        labels: dict[Path, str] = {}
        try:
            for name, data in files.read_archive(
                path, include=is_instrument_file, limit=MAX_FILE_BYTES
            ):
                member = Path(directory, name[-200:].replace("\0", ""))
                if member in labels:
                    raise InputError(f"it holds two files named {name}; unpack it first")
                labels[member] = f"{archive_label}/{name}"
                member.write_bytes(data)
        except InputError as error:
            return [create_error_chip(archive_label, error, path)]
        runs = find_runs(sorted(labels, key=build_natural_sort_key))
        chips = [chip for run in runs for chip in read_run(replace(run, labels=labels))]
    return chips or [Chip(archive_label, problem="the archive holds no instrument file")]
