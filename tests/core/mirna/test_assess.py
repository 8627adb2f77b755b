from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import mirna
from rnaqc_core.errors import InputError


def test_fault_free_arrays_pass(mirna_arrays):
    table = mirna.assess(mirna_arrays)
    assert list(table.columns[:3]) == ["group", "verdict", "note"]
    assert table["verdict"].to_dict() == dict.fromkeys(mirna_arrays.samples, "pass")
    assert mirna.assess(mirna_arrays.select(["A_1"]))["verdict"].tolist() == ["pass"]


@pytest.mark.parametrize("study", ["msc_ddmicro", "tcell_geneview"])
def test_real_published_arrays_pass(mirna_real_studies, study):
    assert set(mirna.assess(mirna_real_studies[study])["verdict"]) == {"pass"}


def test_the_one_dim_real_array_fails(data_directory):
    files = sorted((data_directory / "mirna/data/baiochi__Agilent-Bioc").glob("*GeneView.txt"))
    table = mirna.assess(mirna.read(files))
    assert table.loc[table["verdict"] != "pass", "verdict"].to_dict() == {
        "201210171332_S01_2_3_GeneView": "fail"
    }


@pytest.mark.parametrize(
    ("fault", "note"),
    [
        ("weak labelling", "dimmer"),
        ("bubble", "blemish"),
        ("smear", "blemish"),
        ("poor wash", "background"),
        ("uneven mixing", "replicate features disagree"),
        ("degraded RNA", "further from every other array"),
    ],
)
def test_each_fault_flags_only_its_array(mirna_arrays, fault, note):
    table = mirna.assess(mirna.simulate_fault(mirna_arrays, "B_2", fault))
    assert table.index[table["verdict"] != "pass"].tolist() == ["B_2"]
    assert note in table.loc["B_2", "note"]


def test_an_empty_array_and_a_copy_fail(mirna_arrays):
    faulty_arrays = replace(
        mirna_arrays,
        intensity=mirna_arrays.intensity.assign(B_3=mirna_arrays.intensity["B_1"]),
        detected=mirna_arrays.detected.assign(A_1=False),
    )
    failed = mirna.assess(faulty_arrays).query("verdict == 'fail'")["note"].str.split(";").str[0]
    assert failed.to_dict() == {
        "A_1": "no miRNA is detected",
        "B_3": "its values are a copy of B_1",
    }


def test_a_wrong_label_is_detected(mirna_arrays):
    total = mirna_arrays.total * np.where(
        np.outer(np.arange(821) % 3 == 0, mirna_arrays.groups == "B"), 6, 1
    )
    swapped = replace(
        mirna_arrays,
        intensity=None,
        total=total,
        targets=mirna_arrays.targets.assign(group=list("AABBBB")),
    )
    notes = mirna.assess(swapped)["note"]
    assert notes[notes != ""].index.tolist() == ["A_3"]
    assert "closer to group A" in notes["A_3"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [("{:.0f}", "4.04"), ("{0:.1f}", "4.04"), ("{:.0%}", "404%"), ("{} {closest_group}", "4.04 A")],
)
def test_a_note_never_rounds_its_value_onto_a_limit(mirna_arrays, template, expected):
    arrays = replace(mirna_arrays, scanner=mirna_arrays.scanner.assign(outlier_percent=4.04))
    table = mirna.assess(arrays, checks=(mirna.Check("outlier_percent", 4, 10, template),))
    assert table.loc["A_1", ["verdict", "note"]].tolist() == ["warn", expected]
    assert type(table.loc["A_1", "verdict"]) is str


def test_a_check_classifies_values_above_its_limits():
    check = mirna.Check("dimness", 4, 10, "")
    actual = [check.classify_value(value) for value in (np.nan, 4, 10, 11)]
    assert actual == [
        mirna.Verdict.PASS,
        mirna.Verdict.PASS,
        mirna.Verdict.WARN,
        mirna.Verdict.FAIL,
    ]


def test_assess_takes_the_options_of_read(mirna_targets_path, mirna_arrays):
    table = mirna.assess(mirna.read_targets(mirna_targets_path), folder=mirna_targets_path.parent)
    assert table.index.tolist() == mirna_arrays.samples.tolist()
    with pytest.raises(InputError, match="unexpected arguments for Arrays: group"):
        mirna.assess(mirna_arrays, group="subject")


def test_a_custom_note_may_use_the_value_twice(mirna_arrays):
    check = mirna.Check("detected", 0, np.inf, "{:.0f} or {:.1f}")
    row = mirna.assess(mirna_arrays, checks=(check,)).iloc[0]
    assert row["note"] == f"{row['detected']:.0f} or {row['detected']:.1f}"
