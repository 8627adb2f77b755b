import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.mirna import (
    THREE_GROUPS,
    estimate_changes,
    make_targets,
)


def test_a_measurement_is_a_slope_and_a_numbered_batch_a_factor():
    assert estimate_changes(THREE_GROUPS, 2 * THREE_GROUPS["age"].astype(int), formula="~ age") == {
        "age": 2
    }
    design = mirna.make_design(
        make_targets(group="ABABAB", batch="112233"), formula="~ group + batch"
    )
    assert design.matrix.shape == (6, 4)


def test_subjects_that_pair_nothing_are_ignored():
    assert mirna.make_design(make_targets(group="AABB", subject="1234")).formula == "~ group"


def test_repeated_arrays_of_a_subject_are_not_replicates():
    targets = make_targets(group="AAAABBBB", subject="11223344")
    with pytest.warns(RnaqcWarning, match="averaged"):
        design = mirna.make_design(targets)
    signal = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 8)), columns=targets.index)
    tests = mirna.moderated_tests(signal, design)
    assert tests.residual_df == 2
    assert_allclose(
        tests.table["log2_fold_change"], signal.to_numpy() @ np.repeat([-0.25, 0.25], 4)
    )


def test_unpaired_samples_do_not_bias_the_paired_estimate():
    targets = make_targets(group="ABABAB", subject=[1, 1, 2, 2, "", ""])
    with pytest.warns(RnaqcWarning, match="s4, s5: .* add nothing to the paired comparison"):
        assert estimate_changes(targets, [0, 1, 5, 6, 0, 99]) == {"B-A": 1}


def test_repeated_arrays_within_a_pair_are_not_replicates():
    targets = make_targets(group="AAABAB", subject="111122")
    with pytest.warns(RnaqcWarning, match="s0, s1, s2: .* averaged"):
        design = mirna.make_design(targets)
    tests = mirna.moderated_tests(pd.DataFrame([[0, 1, 2, 3, 0, 6]], None, targets.index), design)
    paired = stats.ttest_rel([3, 6], [1, 0])
    assert_allclose(tests.table[["t", "p"]].iloc[0], [paired.statistic, paired.pvalue])


def test_the_arrays_of_a_single_cell_line_are_replicates():
    assert len(mirna.make_design(make_targets(group="AABB", subject="1111")).matrix) == 4


def test_the_default_design_equals_its_formula():
    default = mirna.make_design(THREE_GROUPS)
    explicit = mirna.make_design(THREE_GROUPS, formula=default.formula)
    pd.testing.assert_frame_equal(default.matrix, explicit.matrix)
    pd.testing.assert_frame_equal(default.contrasts, explicit.contrasts)


def test_a_numeric_column_is_never_converted_to_a_factor():
    assert estimate_changes(
        make_targets(age=["1,5", "2", "4", "2"]), [3, 4, 8, 4], formula="~ age"
    ) == {"age": 2}
    with pytest.raises(InputError, match=r"s2, column age: 'unknown'.* write C\(age\)"):
        mirna.make_design(make_targets(age=[50, 61, "unknown", 50, 61]), formula="~ age")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"contrasts": "B - X"}, "not a comparison of known levels"),
        ({"contrasts": "A * B"}, "not a comparison"),
        ({"contrasts": "B - A + 7"}, "not a comparison"),
        ({"contrasts": "A - A"}, "not a comparison"),
        ({"contrasts": "print(A)"}, "not a comparison"),
        ({"contrasts": "B + C - A"}, "should sum to zero"),
        ({"formula": "~ group * subject"}, "no replicates"),
        ({"formula": "~ group + Treatment", "contrasts": "group[B] - group[A]"}, "confounded"),
        ({"formula": "~ weight"}, "The columns are group, Treatment"),
        ({"formula": "~ group +"}, "cannot be used"),
        ({"formula": "y ~ group"}, "start with '~'"),
        ({"formula": "~ 1"}, "nothing to compare"),
    ],
)
def test_invalid_designs_raise(options, message):
    with pytest.raises(InputError, match=message):
        mirna.make_design(THREE_GROUPS, **options)
