"""Render a notebook's report and the gallery of figures as HTML that needs no network."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import mistune
from markupsafe import Markup

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("rnaqc_cli"), autoescape=True)


def render_notebook(notebook: Any) -> str:
    """Render an executed notebook's Markdown and outputs, without its code."""
    blocks = list(_iter_blocks(notebook))
    return _TEMPLATES.get_template("notebook.html").render(
        title=_get_notebook_title(notebook), blocks=blocks
    )


def render_gallery(results_directory: Path, paper_names: Sequence[str]) -> str:
    """Render the index page of the papers that have figures in `results_directory`.

    ``rnaqc reproduce`` recognises the index of version 0.1.0, which has no manifest, by comparing
    it with this output. If the output changed, such an index would be taken for a user's file.
    """
    sections = [
        {
            "name": paper,
            "title": _get_notebook_title(_read_json(results_directory / paper / f"{paper}.ipynb")),
            "figures": _read_json(results_directory / paper / "figures.json"),
            "files": {path.name for path in (results_directory / paper).iterdir()},
        }
        for paper in paper_names
        if (results_directory / paper / "figures.json").exists()
    ]
    return _TEMPLATES.get_template("gallery.html").render(title="rnaqc figures", papers=sections)


def _get_notebook_title(notebook: Any) -> str:
    """Return the heading on the first line of a notebook."""
    return "".join(notebook["cells"][0]["source"]).partition("\n")[0].lstrip("# ")


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _iter_blocks(notebook: Any) -> Iterator[dict[str, Any]]:
    """Yield a ``png``, ``html`` or ``text`` block for each Markdown cell and each output."""
    for cell in notebook["cells"]:
        if "panel" in cell["metadata"].get("tags", ()):
            continue
        if cell["cell_type"] == "markdown":
            yield {"html": Markup(mistune.html(cell["source"]))}
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if "image/png" in data:
                yield {"png": data["image/png"], **output["metadata"].get("image/png", {})}
            elif "text/html" in data:
                yield {"html": Markup(data["text/html"])}
            else:
                yield {"text": output.get("text") or data.get("text/plain", "")}
