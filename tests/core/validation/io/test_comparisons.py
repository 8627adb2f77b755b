import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError, LimitError
from tests.fixtures.validation import (
    build_design,
)


def test_the_papers_design_has_four_cross_and_nine_other_comparisons(validation_study):
    pairs = validation.list_comparisons(validation.read_design(validation_study.design[::-1]))
    assert pairs["kind"].value_counts().to_dict() == {"consecutive": 6, "cross": 4, "baseline": 3}
    assert set(pairs.query("kind == 'baseline'")["reference"]) == {"normoxia P7"}
    assert "normoxia P10 vs normoxia P8" in set(pairs["name"])


def test_groups_without_times_are_compared_in_pairs_with_the_control_as_reference():
    pairs = validation.list_comparisons(build_design(["low", "WT", "high", "wt.", "ＷＴ"]))
    assert pairs["name"].tolist() == ["low vs WT", "high vs WT", "high vs low"]
    assert build_design(["a", "b"], control="B")["group"].tolist() == ["b", "a"]
    assert build_design(["AA", "Aa", "aa"], control="aa")["group"].tolist() == ["aa", "AA", "Aa"]
    with pytest.raises(InputError, match="no condition 'c' among a, b"):
        build_design(["a", "b"], control="c")


def test_named_comparisons(write_file):
    path = write_file("Type;Control;Treatment\n;wt_0;KO 2\nConsecutive;KO 0;ko 2\n")
    pairs = validation.read_comparisons(path, ["WT 0", "KO 0", "KO 2"])
    assert pairs["name"].tolist() == ["KO 2 vs WT 0", "KO 2 vs KO 0"]
    assert pairs["kind"].tolist() == ["cross", "consecutive"]
    with pytest.raises(InputError, match="line 2: no group 'wt_0' among A, B"):
        validation.read_comparisons(path, ["A", "B"])


def test_too_many_comparisons_are_refused():
    with pytest.raises(LimitError, match="--comparisons"):
        validation.list_comparisons(build_design([f"c{number}" for number in range(40)]))
