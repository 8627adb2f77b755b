"""The output of an analysis notebook: verdicts, a MultiQC table and provenance."""

import hashlib
import json
import os
import platform
import re
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from IPython.display import display

from rnaqc_core import files, tables
from rnaqc_core.errors import format_items
from rnaqc_core.typing import PathLike
from rnaqc_widgets import render
from rnaqc_widgets.figures import Figures

_REPORTED_PACKAGES = ("rnaqc", "numpy", "scipy", "pandas", "altair", "viennarna")


class Report(Figures):
    """The tables, charts and provenance of one run of an analysis notebook.

    Files are saved only if the environment variable ``RNAQC_OUT`` names a directory, as it does
    under ``--report``. Warnings are deferred until :meth:`verdicts` has been called, so that the
    main table comes first.

    Parameters
    ----------
    method
        The method's name, such as ``"integrity"``, which labels the MultiQC section.
    parameters
        The notebook's parameters. Values that name existing files or directories are the inputs.

    Examples
    --------
    >>> from rnaqc_widgets import Report
    >>> report = Report("integrity", {"files": [], "min_rin": 7})
    >>> report.parameters["min_rin"]
    7

    A notebook then displays its results, and ends with the provenance::

        report.verdicts(table)
        report.show("traces", chart)
        report.provenance()
    """

    def __init__(self, method: str, parameters: Mapping[str, object]) -> None:
        super().__init__()
        self.method = method
        self.parameters = dict(parameters)
        # None once the verdicts have been displayed.
        self._deferred_notes: list[str] | None = []

    def say(self, *sentences: str) -> None:
        """Display computed sentences, one per line, with the input paths shortened.

        A path keeps only the directories that distinguish it from the other inputs.

        Parameters
        ----------
        *sentences
            Plain text, which is never interpreted as HTML, Markdown or LaTeX. Empty strings are
            skipped.
        """
        labels = self._label_inputs()
        replacements = {f"{path.parent}{os.sep}": "" for path in labels if path.parent.name}
        replacements |= {str(path): label for path, label in labels.items() if path.parent.name}
        pattern = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
        text = "\n".join(filter(None, sentences))
        super().say(
            re.sub(pattern, lambda match: replacements[match[0]], text) if pattern else text
        )

    def _label_inputs(self) -> dict[Path, str]:
        """Map each input path to its shortest distinguishing label."""
        paths = list(_iter_paths([*self.parameters.values()]))
        return dict(zip(paths, files.label_paths(paths), strict=True))

    def _show_note(self, note: str) -> None:
        """Display `note`, or defer it if the verdicts have not been displayed yet."""
        if self._deferred_notes is None:
            self.say(note)
        else:
            self._deferred_notes.append(note)

    def verdicts(self, table: pd.DataFrame, *, digits: int = 3, rows: int = 200) -> None:
        """Display the main table, followed by the deferred warnings.

        The table is saved as ``verdicts.tsv``, and for MultiQC as ``rnaqc_<method>_mqc.tsv``.

        Parameters
        ----------
        table
            The table. Its named index, or else its first column, must identify the samples.
        digits
            The number of significant digits to display.
        rows
            The maximum number of rows to display.
        """
        self.table("verdicts", table, digits=digits, rows=rows)
        self.say(*self._deferred_notes or ())
        self._deferred_notes = None
        if self.folder is not None:
            path = self.folder / f"rnaqc_{self.method}_mqc.tsv"
            files.write_text(_format_multiqc_table(self.method, table, self._label_inputs()), path)

    def provenance(self, *more_inputs: PathLike) -> None:
        """Display the package versions, the parameters and the SHA-256 sum of each input file.

        The table is saved as ``provenance.tsv``.

        Parameters
        ----------
        *more_inputs
            Files or directories that were read, other than those that a parameter names.
        """
        rows = [("version", "Python", platform.python_version())]
        rows += [("version", package, version(package)) for package in _REPORTED_PACKAGES]
        labels = self._label_inputs()
        rows += [
            ("parameter", name, _format_parameter(value, labels))
            for name, value in self.parameters.items()
        ]
        paths = list(dict.fromkeys(_iter_files([*self.parameters.values(), *more_inputs])))
        rows += [
            ("SHA-256", label, files.compute_checksum(path))
            for path, label in zip(paths, files.label_paths(paths), strict=True)
        ]
        table = pd.DataFrame(rows, columns=["kind", "name", "value"])
        table_html = render.format_table_html(table, rows=len(table))
        display({"text/html": table_html, "text/plain": "<provenance>"}, raw=True)
        self.save_table("provenance", table)


def _to_existing_path(value: object) -> Path | None:
    """Return `value` as an absolute path if it names a file or directory; otherwise None."""
    if not (isinstance(value, str | Path) and value):
        return None
    path = Path(value).expanduser()
    # Unlike Path.exists, this returns False for a string that is too long for a file name.
    return path.absolute() if os.path.exists(path) else None  # noqa: PTH110


def _format_parameter(value: object, labels: Mapping[Path, str]) -> str:
    """Format a parameter, replacing paths with `labels` so that no private directory shows."""
    if isinstance(value, list | tuple):
        return ", ".join(_format_parameter(item, labels) for item in value)
    return labels[path] if (path := _to_existing_path(value)) else str(value)


def _iter_paths(value: object) -> Iterator[Path]:
    """Yield the existing paths in `value`, which may be a nested list or tuple."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _iter_paths(item)
    elif path := _to_existing_path(value):
        yield path


def _iter_files(value: object) -> Iterator[Path]:
    """Yield the files in `value`, expanding each directory into its input files."""
    for path in _iter_paths(value):
        yield from [path] if path.is_file() else files.list_input_files(path)


def _format_multiqc_table(
    method: str, table: pd.DataFrame, input_labels: Mapping[Path, str]
) -> str:
    """Format `table` as a MultiQC custom-content file: a commented header, then TSV."""
    flat_table = table.reset_index(drop=not any(table.index.names))
    names = flat_table.iloc[:, 0].astype("str")
    # MultiQC keeps one row per name, and parses a leading # as a comment and cells as HTML.
    occurrence = names.groupby(names).cumcount() + 1
    flat_table.isetitem(
        0, names.where(occurrence == 1, names + " (" + occurrence.astype("str") + ")").array
    )
    escapes = str.maketrans("<>#", "‹›＃")
    text = tables.format_table(flat_table).translate(escapes)
    # MultiQC merges sections that share an id, so each report needs a unique one.
    digest = hashlib.sha256(repr((list(input_labels), text)).encode()).hexdigest()[:8]
    title = format_items(input_labels.values(), max_items=2).translate(escapes) or "example"
    settings = {
        "id": f"rnaqc_{method}_{digest}",
        "section_name": f"{title} ({digest})",
        "parent_id": f"rnaqc_{method}",
        "parent_name": f"rnaqc {method}",
        "plot_type": "table",
    }
    lines = (
        f"# {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    )
    return "".join(lines) + text
