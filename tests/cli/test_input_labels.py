"""Input files that have the same name in different directories."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from rnaqc_core import integrity, strand
from rnaqc_widgets import Report


@pytest.mark.parametrize(
    ("command", "column"), [("snr", "study"), ("strand", "file"), ("integrity", "file")]
)
def test_tables_and_provenance_distinguish_equal_file_names(
    run_command, example_arguments, tmp_path, command, column
):
    paths = []
    for name in ("march", "june"):
        (tmp_path / name).mkdir()
        paths.append(shutil.copy(example_arguments[command][0], tmp_path / name))
    assert run_command(command, *paths).table()[column].nunique() == 2
    report = Report(command, {"files": paths})
    report.folder = tmp_path
    report.provenance()
    checksums = pd.read_csv(tmp_path / "provenance.tsv", sep="\t").query("kind == 'SHA-256'")
    assert checksums["name"].tolist() == [
        f"{name}/{Path(paths[0]).name}" for name in ("march", "june")
    ]


def test_default_alignment_ids_and_lane_labels_include_the_directory(tmp_path):
    alignment = next(strand.read(strand.example_file()))
    for name in ("march", "june"):
        integrity.write_chip(integrity.simulate_chip([0.1]), tmp_path / name / "chip.xml")
        (tmp_path / name / "gene.fa").write_text("".join(f">a\n{row}\n" for row in alignment.rows))
    assert [record.id for record in strand.read(*sorted(tmp_path.glob("*/*.fa")))] == [
        "june/gene",
        "march/gene",
    ]
    assert integrity.score(tmp_path).brief["file"].tolist() == ["june/chip.xml", "march/chip.xml"]
