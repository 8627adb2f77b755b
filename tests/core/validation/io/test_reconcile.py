import numpy as np
import pytest

from rnaqc_core import validation
from tests.fixtures.validation import (
    assert_same_tests,
    measure_tables,
)


@pytest.mark.parametrize(("scale", "base"), [("log10", 10), ("ln", np.e), (None, 10)])
def test_fold_changes_are_log2_whatever_the_base(two_group_tables, scale, base):
    actual = measure_tables(
        two_group_tables | {"expression": two_group_tables["expression"] / np.log2(base)},
        scale=scale,
    )
    assert_same_tests(actual, measure_tables(two_group_tables))
    assert "converted to log2" in actual.notes[0]


def test_the_assumed_base_is_reported_and_can_be_overridden(two_group_tables):
    assert measure_tables(two_group_tables).notes[0].startswith("expression values read as log2")
    log10_tables = two_group_tables | {"expression": two_group_tables["expression"] / np.log2(10)}
    assert validation.read(**log10_tables, scale="log2").expression.equals(
        log10_tables["expression"]
    )
