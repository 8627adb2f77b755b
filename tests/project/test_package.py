import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

import rnaqc_core
from rnaqc_cli import runner

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NOTEBOOKS = sorted(runner.NOTEBOOKS.glob("*.ipynb")) + sorted(
    runner.NOTEBOOKS.glob("[!.]*/*.ipynb")
)


def test_conda_environment_equals_the_projects_dependencies():
    *conda_packages, pip_section = yaml.safe_load((ROOT / "environment.yml").read_text())[
        "dependencies"
    ]
    dependencies = {*(entry.replace("_", "-") for entry in conda_packages), *pip_section["pip"]}
    python = (ROOT / ".python-version").read_text().strip()
    assert dependencies == {*PROJECT["dependencies"], f"python={python}", "pip"}
    assert PROJECT["requires-python"] == f">={python}"


def test_package_project_and_citation_versions_are_equal():
    citation_version = yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"]
    assert rnaqc_core.__version__ == PROJECT["version"] == citation_version


def test_help_and_the_core_import_no_heavy_packages():
    code = (
        "import sys, rnaqc_core; from rnaqc_cli.main import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "print({'numpy', 'pandas', 'altair', 'nbformat'} & set(sys.modules))"
    )
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert process.stdout.endswith("set()\n")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_notebooks_are_committed_executed_small_and_clean(path):
    text = path.read_text(encoding="utf-8")
    notebook = json.loads(text)
    assert path.stat().st_size < 1_000_000
    assert "widgets" not in notebook["metadata"]
    assert all(cell["execution_count"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    assert not re.search(rf"{re.escape(str(ROOT))}|/tmp/\w+[/.]", text)
    if path.parent.name in ("papers", "analyses"):
        assert runner.read_default_parameters(path)
