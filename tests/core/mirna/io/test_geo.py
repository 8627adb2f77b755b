"""A GEO series' raw archive, served from the loopback interface."""

import gzip
import io
import tarfile

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rnaqc_core import mirna
from rnaqc_core.errors import DataUnavailableError, InputError, RnaqcWarning
from tests.fixtures.mirna import (
    format_scanner_file,
)

TITLES = ["MSC_rep1", "MSC_rep2", "Fib_rep1", "Fib_rep2"]


@pytest.fixture
def publish_series(mirna_feature_tables, geo_server):
    """Serve GSE1234 with the small study's arrays, and with or without a series matrix."""
    series = geo_server / "series/GSE1nnn/GSE1234"
    (series / "suppl").mkdir(parents=True)

    def write_series(characteristics=(), *, extra_members=None, matrix=True):
        members = {
            f"GSM{number}_{name}.txt.gz": format_scanner_file(table)
            for number, (name, table) in enumerate(mirna_feature_tables.items(), 1)
        }
        with tarfile.open(series / "suppl/GSE1234_RAW.tar", "w") as tar:
            for name, text in (members | (extra_members or {})).items():
                data = gzip.compress(text.encode())
                member = tarfile.TarInfo(name)
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
        if matrix:
            rows = [
                ("title", TITLES),
                ("geo_accession", ["GSM1", "GSM2", "GSM3", "GSM4"]),
                ("source_name_ch1", 4 * ["cells"]),
                *(("characteristics_ch1", values) for values in characteristics),
                ("platform_id", 4 * ["GPL1"]),
            ]
            lines = [
                f"!Sample_{key}\t" + "\t".join(f'"{cell}"' for cell in row) for key, row in rows
            ]
            table = ["!series_matrix_table_begin", '"ID_REF"', "!series_matrix_table_end"]
            text = "\n".join(['!Series_title\t"Test"', *lines, *table, ""])
            (series / "matrix").mkdir()
            (series / "matrix/GSE1234_series_matrix.txt.gz").write_bytes(
                gzip.compress(text.encode())
            )

    return write_series


def test_groups_come_from_the_titles_if_nothing_else_has_them(publish_series, write_mirna_study):
    publish_series()
    with pytest.warns(RnaqcWarning, match="groups are taken from 'title'"):
        arrays = mirna.read("gse1234")
    assert arrays.groups.to_dict() == {"GSM1": "MSC", "GSM2": "MSC", "GSM3": "Fib", "GSM4": "Fib"}
    assert_frame_equal(
        mirna.process(arrays),
        mirna.process(mirna.read(write_mirna_study())).set_axis(arrays.samples, axis=1),
    )


def test_groups_come_from_a_characteristic(publish_series):
    publish_series(
        [
            ["Sex: m", "Sex: f"] * 2,
            ["stage: 4"] * 4,
            ["survival: long"] * 2 + ["survival: short"] * 2,
        ]
    )
    assert mirna.read("GSE1234").groups.tolist() == ["long", "long", "short", "short"]
    assert mirna.read("GSE1234", group="sex").groups.tolist() == ["m", "f", "m", "f"]
    with pytest.raises(InputError, match="GSE1234: no column named diet; there are title"):
        mirna.read("GSE1234", group="diet")


def test_user_targets_name_samples_by_accession(publish_series):
    publish_series(matrix=False)
    targets = pd.DataFrame({"GSM": ["GSM4", "GSM1"], "group": ["x", "y"]})
    assert mirna.read(targets, folder="GSE1234").groups.to_dict() == {"GSM4": "x", "GSM1": "y"}
    with pytest.warns(RnaqcWarning, match="the samples have no groups"):
        assert len(mirna.read("GSE1234").samples) == 4


def test_mrna_arrays_and_design_files_in_the_archive_are_skipped(
    publish_series, mirna_feature_tables
):
    mrna = mirna_feature_tables["A_1"].filter(regex="^(?!gTotal)").assign(GeneName="TP53")
    publish_series(
        extra_members={
            "GSM9.txt.gz": format_scanner_file(mrna),
            "GPL1_old_annotations.txt.gz": "ID\tSPOT\n",
        }
    )
    arrays = mirna.read("GSE1234")
    assert len(arrays.samples) == 4
    assert "GSE1234: skipped GSM9.txt.gz: not microRNA arrays" in arrays.notes


def test_a_series_of_two_platforms(publish_series, geo_server):
    publish_series()
    matrix = next(geo_server.rglob("*_series_matrix.txt.gz"))
    other = gzip.compress(gzip.decompress(matrix.read_bytes()).replace(b"GSM", b"GSM9"))
    matrix.with_name("GSE1234-GPL2_series_matrix.txt.gz").write_bytes(other)
    matrix.rename(matrix.with_name("GSE1234-GPL3_series_matrix.txt.gz"))
    for series in ("GSE1234", "GSE1234-GPL3"):
        assert mirna.paper_study("dat1", series).groups.tolist() == ["MSC", "MSC", "Fib", "Fib"]
    with pytest.raises(InputError, match="GSE1234-GPL2: its raw files are mRNA or other"):
        mirna.read("GSE1234-GPL2")


def test_a_series_without_raw_files(publish_series):
    with pytest.raises(DataUnavailableError, match=r"GSE1234_RAW\.tar: HTTP status 404"):
        mirna.read("GSE1234")


def test_the_series_and_its_group_annotation_are_recorded(publish_series):
    publish_series()
    arrays = mirna.read("gse1234")
    assert (arrays.geo_series, arrays.group_column) == ("GSE1234", "title")
