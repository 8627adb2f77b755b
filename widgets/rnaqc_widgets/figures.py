"""Display a notebook's figures and tables, and save them when a command runs the notebook."""

import json
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from rnaqc_core import files, tables
from rnaqc_core.claims import Claim, tabulate_claims
from rnaqc_core.typing import PathLike
from rnaqc_widgets import render, theme

# The row limit of a table's text/plain output, which is what nbval compares.
_MAX_TEXT_ROWS = 40


class Figures:
    """The figures, tables and computed text of one notebook.

    Creating an instance applies the chart theme, and makes Python display each later warning once,
    as a note.

    Parameters
    ----------
    folder
        The output directory. The default is the environment variable ``RNAQC_OUT``, which
        ``rnaqc reproduce`` and ``--report`` set. Without either, nothing is saved.
    width_mm
        The printed width of every figure, from 80 to 500 mm. It is initially 174 mm.
    font
        The font family of every figure. If it is not installed, the system's substitute is used
        and a note says so.

    Attributes
    ----------
    folder
        The output directory as a path, or None if nothing is saved.

    Examples
    --------
    >>> import tempfile
    >>> import pandas as pd
    >>> from rnaqc_widgets import Figures
    >>> table = pd.DataFrame({"sample": ["liver", "lung"], "rin": [9.1, 6.4]})
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     figures = Figures(directory)
    ...     figures.save_table("scores", table)
    ...     print([path.name for path in figures.folder.iterdir()])
    ['scores.tsv']
    """

    def __init__(
        self,
        folder: PathLike | None = None,
        *,
        width_mm: float | None = None,
        font: str | None = None,
    ) -> None:
        folder = folder or os.environ.get("RNAQC_OUT")
        self.folder = Path(folder) if folder else None
        self._titles: dict[str, str] = {}
        self._seen_warnings: set[str] = set()
        # Python's default warning format would put file paths and source lines into the report.
        warnings.showwarning = self._handle_warning
        theme.use(width_mm=width_mm, font=font)

    def show(self, name: str, chart: theme.Chart, numbers: pd.DataFrame | None = None) -> None:
        """Display a chart, and save it as SVG, PNG (300 dpi) and PDF.

        Parameters
        ----------
        name
            The name of the saved files, without an extension.
        chart
            The chart. If its labels make it wider than the figure width, it is scaled down.
        numbers
            The plotted values, which are saved as TSV under the same name.
        """
        spec = chart.to_dict(validate=False)
        svg = render.shrink_to_width(render.to_svg(spec), theme.get_page_width())
        data, metadata = render.build_mimebundle(spec, svg)
        display(data, metadata=metadata, raw=True)
        if self.folder is None:
            return
        for file_format in render.FORMATS:
            render.save_figure(svg, self.folder / f"{name}.{file_format}")
        if numbers is not None:
            self.save_table(name, numbers)
        self._titles[name] = _get_title(spec)
        files.write_text(json.dumps(self._titles, indent=1), self.folder / "figures.json")

    def table(self, name: str, table: pd.DataFrame, *, digits: int = 3, rows: int = 200) -> None:
        """Display the first rows of a table, rounded, and save all of it as TSV.

        Parameters
        ----------
        name
            The name of the saved file, without an extension.
        table
            The table. Its index is included if it has a name.
        digits
            The number of significant digits to display. A value close to a threshold gets as many
            more as it takes to show which side it is on.
        rows
            The maximum number of rows to display.
        """
        cells = render.format_table_cells(table.head(min(rows, _MAX_TEXT_ROWS)), digits=digits)
        bundle = {
            "text/html": render.format_table_html(table, digits=digits, rows=rows),
            "text/plain": cells.to_csv(sep="\t", index=False, lineterminator="\n"),
        }
        display(bundle, raw=True)
        self.save_table(name, table)

    def save_table(self, name: str, table: pd.DataFrame) -> None:
        """Save a table as TSV without displaying it.

        Parameters
        ----------
        name
            The name of the saved file, without an extension.
        table
            The table. Its index is included if it has a name.
        """
        if self.folder is not None:
            tables.write_table(table, self.folder / f"{name}.tsv")

    def say(self, *sentences: str) -> None:
        """Display computed sentences, one per line.

        Parameters
        ----------
        *sentences
            Plain text, which is never interpreted as HTML, Markdown or LaTeX, so it may contain
            names from users' files. Empty strings are skipped.
        """
        if text := "\n".join(filter(None, sentences)):
            display({"text/html": render.format_text_html(text), "text/plain": text}, raw=True)

    def claims(self, claims: Iterable[Claim]) -> None:
        """Display a paper's claims with their status, and save them as ``claims.tsv``.

        Parameters
        ----------
        claims
            The claims, as a method's ``paper_claims`` returns them.
        """
        self.table("claims", tabulate_claims(claims))

    def _handle_warning(self, message: Warning | str, *_: object, **__: object) -> None:
        """Display each distinct warning once; replaces :func:`warnings.showwarning`."""
        if str(message) not in self._seen_warnings:
            self._seen_warnings.add(str(message))
            self._show_note(f"Note: {message}")

    def _show_note(self, note: str) -> None:
        self.say(note)


def _get_title(spec: render.Spec) -> str:
    """Return the title of a Vega-Lite specification as one line, or an empty string."""
    title: Any = spec.get("title", "")
    text = title.get("text", "") if isinstance(title, dict) else title
    return text if isinstance(text, str) else " ".join(text)
