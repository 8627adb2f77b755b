import contextlib

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import validation
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.validation import (
    assert_same_tests,
    build_design,
    measure_tables,
)


@pytest.mark.parametrize(
    "times",
    [["2", "10", "24"], ["P7", "P8", "P10"], ["0", "30 min", "2h"], ["-1", "0,5", "1"]],
)
def test_times_are_ordered_by_value(times):
    assert build_design(["a"] * 3, times[::-1])["time"].tolist() == times


def test_times_without_numbers_stay_as_listed_and_equal_numbers_merge():
    assert build_design(["a"] * 2, ["pre", "post"])["time"].tolist() == ["pre", "post"]
    assert build_design(["a"] * 3, ["1", "1.0", "2"])["group"].nunique() == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,batch\na,1\n", "no column named condition"),
        ("sample,condition\na,x\nb,\n", "line 3: the condition is missing"),
        ("sample,condition,time\na,x,1\nb,x,n/a\n", "line 3: the time is missing"),
        ("sample,condition\na,x\nA,y\n", "line 3: listed in more than one group: a"),
    ],
)
def test_invalid_designs_raise_an_input_error(write_file, text, message):
    with pytest.raises(InputError, match=message):
        validation.read_design(write_file(text))


@given(data=st.data())
def test_corrupt_designs_give_a_result_or_an_input_error(tmp_path_factory, corrupt_bytes, data):
    path = tmp_path_factory.mktemp("corrupt") / "design.csv"
    path.write_bytes(
        data.draw(corrupt_bytes(b"sample,condition,time\na,x,1h\nb,x,2h\nc,y,1h\nd,y,2h\n"))
    )
    with contextlib.suppress(InputError):
        table = validation.read_design(path)
        assert table.index.is_unique
        assert validation.list_comparisons(table)["name"].is_unique


def test_a_column_that_may_be_a_factor_is_used_or_named(validation_study):
    weekly_design = validation.read_design(
        validation_study.design.rename(columns={"time": "Time (weeks)"})
    )
    assert weekly_design["group"].nunique() == 8
    with pytest.warns(RnaqcWarning, match="differ in the column Age are taken as replicates"):
        pooled_design = validation.read_design(
            validation_study.design.rename(columns={"time": "Age"})
        )
    assert pooled_design["group"].nunique() == 2


def test_a_sample_without_a_condition_is_left_out(two_group_tables):
    design = two_group_tables["design"].copy()
    design.loc[[0, 11], "condition"] = ["NA", "-"]
    with pytest.warns(RnaqcWarning, match="without a condition are left out: a, z"):
        actual = measure_tables(two_group_tables | {"design": design})
    assert_same_tests(actual, measure_tables(two_group_tables | {"design": design[1:11]}))


def test_each_assay_is_matched_by_its_own_column_and_by_r_style_names(two_group_tables):
    design = pd.DataFrame(
        {
            "Library": [f"{n}_a" for n in range(6)],
            "Tube": list("uvwxyz"),
            "Group": two_group_tables["design"]["condition"][:6],
        }
    )
    expression = two_group_tables["expression"].set_axis(
        [f"X{n}_a_S{n}_L001" for n in range(6)], axis=1
    )
    actual = measure_tables(two_group_tables | {"expression": expression, "design": design})
    assert_same_tests(actual, measure_tables(two_group_tables))
