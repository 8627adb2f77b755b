import os

import pytest

from rnaqc_core import files
from rnaqc_core.errors import InputError


def stage_files(directory, *names):
    with files.stage_results(directory, "report") as staging:
        for name in names:
            (staging / name).write_text("result")


def test_results_replace_earlier_results_and_never_a_users_file(tmp_path):
    (tmp_path / "study.tsv").write_text("mine")
    stage_files(tmp_path, "a.tsv", "stale.tsv")
    stage_files(tmp_path, "a.tsv")
    with pytest.raises(InputError, match=r"would overwrite study\.tsv"):
        stage_files(tmp_path, "b.tsv", "study.tsv")
    actual = {path.name: path.read_text() for path in tmp_path.glob("[!.]*")}
    assert actual == {"a.tsv": "result", "study.tsv": "mine"}


def test_an_edited_result_is_neither_replaced_nor_deleted(tmp_path):
    stage_files(tmp_path, "a.tsv", "b.tsv")
    (tmp_path / "b.tsv").write_text("edited")
    with pytest.raises(InputError, match=r"b\.tsv \(edited since"):
        stage_files(tmp_path, "b.tsv")
    stage_files(tmp_path, "c.tsv")
    actual = {path.name: path.read_text() for path in tmp_path.glob("[!.]*")}
    assert actual == {"b.tsv": "edited", "c.tsv": "result"}


def test_a_manifest_of_format_1_protects_the_files_that_are_newer(tmp_path):
    contents = {"a.tsv": "old", ".rnaqc-report-files": "a.tsv\nb.tsv", "b.tsv": "edited"}
    for seconds, (name, text) in enumerate(contents.items()):
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (seconds, seconds))
    stage_files(tmp_path, "a.tsv")
    assert [(tmp_path / name).read_text() for name in ("a.tsv", "b.tsv")] == ["result", "edited"]


def test_results_and_hidden_files_are_not_input(tmp_path):
    for name in ("chip.xml", "report/mine.pdf", ".trash/chip.xml"):
        files.write_text("input", tmp_path / name)
    stage_files(tmp_path, "scores.pdf")
    stage_files(tmp_path / "report", "gel.pdf")
    assert files.list_input_files(tmp_path) == [tmp_path / "chip.xml", tmp_path / "report/mine.pdf"]
