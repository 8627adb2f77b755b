import json

from rnaqc_cli import workspace


def test_only_unmodified_notebooks_are_updated(tmp_path):
    source, directory = tmp_path / "shipped", tmp_path / "copy"
    source.mkdir()
    directory.mkdir()
    (directory / "older.ipynb").write_text("pre-existing file")
    names = ("edited", "untouched", "deleted", "older")
    for release in ("first", "second"):
        for name in names:
            (source / f"{name}.ipynb").write_text(json.dumps(release))
        modified_names = workspace.copy_notebooks(source, directory)
        if release == "first":
            (directory / "edited.ipynb").write_text("user edit")
            (directory / "deleted.ipynb").unlink()
    assert modified_names == ["edited.ipynb", "older.ipynb"]
    contents = [(directory / f"{name}.ipynb").read_text() for name in names]
    assert contents == ["user edit", '"second"', '"second"', "pre-existing file"]
