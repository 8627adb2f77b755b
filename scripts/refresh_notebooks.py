"""Execute notebooks with their defaults and save them in place, ready to commit.

Usage: python -m scripts.refresh_notebooks [NOTEBOOK...]
"""

import os
import sys
import tempfile
from pathlib import Path

import nbformat

from rnaqc_cli import runner
from rnaqc_core import files

_WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
_KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}


def refresh_notebook(path: Path) -> None:
    """Execute a notebook in place, without run-specific metadata: times, paths and widget ids."""
    with tempfile.TemporaryDirectory() as directory:
        notebook = runner.execute_notebook(path, Path(directory, path.name), {}, runner.Kernel())
    notebook.metadata = {"kernelspec": _KERNELSPEC, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        cell.metadata = {
            key: cell.metadata[key] for key in ("tags", "jupyter") if cell.metadata.get(key)
        }
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(_WIDGET_MIME_TYPE, None)
    files.write_text(nbformat.writes(notebook) + "\n", path)
    print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    os.environ.pop("RNAQC_DATA", None)  # defaults must run without it
    requested_paths = [Path(argument) for argument in sys.argv[1:]]
    shipped_paths = [*runner.NOTEBOOKS.glob("*.ipynb"), *runner.NOTEBOOKS.glob("[!.]*/*.ipynb")]
    for notebook_path in requested_paths or sorted(shipped_paths):
        refresh_notebook(notebook_path)
