"""Sphinx configuration for ``make docs``.

The source directory is the repository's root. A relative link to the README, a notebook or a
CREDITS.md file therefore resolves both on GitHub and in the site, and no file is copied.
"""

import shutil
import sys
from pathlib import Path

from sphinx.application import Sphinx

import rnaqc_core

_DOCS_DIRECTORY = Path(__file__).parent
sys.path.insert(0, str(_DOCS_DIRECTORY / "_extensions"))

project = "rnaqc"
release = rnaqc_core.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "myst_nb",
    "sphinx_click",
    "sphinx_copybutton",
    "api_pages",
]

root_doc = "README"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "docs/**",
    "notebooks/papers/*.ipynb",
    "rnaqc_core/**/CREDITS.md",
]
exclude_patterns = [".*", "**/.ipynb_checkpoints", "build", "docs/_contents.md"]
smartquotes = False  # It would turn the "--" of an option into a dash.

myst_enable_extensions = ["html_image"]
myst_heading_anchors = 4
nb_execution_mode = "off"
# Each chart output holds a Vega-Lite specification, which is skipped, and a PNG, which is shown.
suppress_warnings = ["mystnb.unknown_mime_type"]

default_role = "code"
add_module_names = False
autosummary_generate = False
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
napoleon_google_docstring = False
napoleon_use_ivar = True
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"rnaqc {release}"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False
copybutton_exclude = ".linenos, .gp, .go"


def _append_contents(app: Sphinx, docname: str, source: list[str]) -> None:
    """Append the site's navigation to the README, where GitHub would show it as code."""
    if docname == root_doc:
        app.env.note_dependency(_DOCS_DIRECTORY / "_contents.md")
        source[0] += "\n" + (_DOCS_DIRECTORY / "_contents.md").read_text(encoding="utf-8")


def _write_index(app: Sphinx, error: Exception | None) -> None:
    """Copy the README's page to index.html, which a web server serves for the directory."""
    if error is None and app.builder.name == "html":
        shutil.copyfile(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    """Connect the event handlers."""
    app.connect("source-read", _append_contents)
    app.connect("build-finished", _write_index)
