import shutil
import tarfile

import pytest

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.mirna import (
    assert_same_signals,
    format_gene_view_file,
)


def test_a_missing_file_is_named(write_mirna_study):
    path = write_mirna_study()
    path.with_name("B_1.txt").unlink()
    with pytest.raises(
        InputError, match=r"targets\.tsv: it lists B_1\.txt, and there is no such file"
    ):
        mirna.read(path)


def test_a_directory_uses_its_targets_or_else_every_array(write_mirna_study, mirna_feature_tables):
    path = write_mirna_study()
    assert mirna.read(path.parent).groups.tolist() == list("AABB")
    path.unlink()
    path.with_name("README.txt").write_text("Scanned in May.")
    path.with_name("A_1_GeneView.txt").write_text(
        format_gene_view_file(mirna_feature_tables["A_1"])
    )
    with pytest.warns(RnaqcWarning, match="skipped README.txt"):
        arrays = mirna.read(path.parent)
    assert arrays.groups.to_dict() == dict.fromkeys(mirna_feature_tables, "all")
    with pytest.raises(InputError, match="two or more groups"):
        mirna.differential_expression(arrays)


def test_a_list_of_files_may_hold_the_targets(write_mirna_study):
    path = write_mirna_study()
    assert mirna.read(sorted(path.parent.iterdir())).groups.tolist() == list("AABB")
    assert list(mirna.read([path.with_name("B_1.txt"), path.with_name("A_1.txt")]).samples) == [
        "B_1",
        "A_1",
    ]


def test_an_archive(write_mirna_study, tmp_path):
    path = write_mirna_study()
    archive = shutil.make_archive(tmp_path / "arrays", "zip", path.parent)
    assert_same_signals(mirna.read(archive), mirna.read(path), ["rma"])


def test_an_archive_cannot_write_outside_its_directory(write_mirna_study, tmp_path):
    with tarfile.open(tmp_path / "raw.tar", "w") as tar:
        tar.add(write_mirna_study().with_name("A_1.txt"), f"../..{tmp_path}/escaped.txt")
    assert list(mirna.read(tmp_path / "raw.tar").samples) == ["escaped"]
    assert not (tmp_path / "escaped.txt").exists()
