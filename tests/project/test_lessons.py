import re

import nbformat
import pytest

from rnaqc_cli import runner
from rnaqc_widgets import lesson

LESSONS = sorted((runner.NOTEBOOKS / "workshop").glob("*.ipynb"))


def select_tagged_cells(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def get_cell_output(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_solution_passes_its_check(path, tmp_path, monkeypatch):
    monkeypatch.delenv("RNAQC_DATA", raising=False)
    notebook = nbformat.read(path, 4)
    exercises, checks = (
        select_tagged_cells(notebook, "exercise"),
        select_tagged_cells(notebook, "check"),
    )
    assert len(exercises) == len(checks) >= 4
    assert all(lesson.UNANSWERED in get_cell_output(cell) for cell in checks)
    for exercise, solution in zip(
        exercises, select_tagged_cells(notebook, "solution"), strict=True
    ):
        assert solution.source.startswith("<details>")
        (exercise.source,) = re.findall(r"```python\n(.*?)```", solution.source, re.S)
    nbformat.write(notebook, tmp_path / path.name)
    solved_notebook = runner.execute_notebook(
        tmp_path / path.name, tmp_path / "solved.ipynb", {}, runner.Kernel()
    )
    for cell in select_tagged_cells(solved_notebook, "check"):
        assert get_cell_output(cell).startswith(lesson.CORRECT), cell.source
