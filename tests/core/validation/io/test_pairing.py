import numpy as np
import pytest
import scipy

from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.validation import (
    assert_same_tests,
    measure_tables,
)


@pytest.mark.parametrize("column", ["subject", "Donor", "patient_id", "animal", "PatientNr"])
def test_subjects_pair_the_tests_of_both_assays(two_group_tables, column):
    design = two_group_tables["design"].assign(**{column: list("pqrrpq" * 2)})
    measurements = measure_tables(two_group_tables | {"design": design})
    for assay, sign in (("expression", 1), ("qpcr", -1)):
        values = sign * two_group_tables[assay].to_numpy()
        expected = scipy.stats.ttest_rel(values[:, [4, 5, 3]], values[:, :3], axis=1).pvalue
        actual = getattr(measurements, assay).p_value["drug vs control"][
            two_group_tables[assay].index
        ]
        np.testing.assert_allclose(actual, expected)
    assert "qPCR is tested within subjects (paired) in drug vs control" in measurements.notes


@pytest.mark.parametrize(
    "donors",
    [list("ghijklmnopqr"), ["p"] * 12, ["NA", "-", "n/a"] * 4, (["no"] * 3 + ["yes"] * 3) * 2],
)
def test_subjects_that_pair_nothing_change_nothing(two_group_tables, donors):
    design = two_group_tables["design"].assign(donor=donors)
    assert_same_tests(
        measure_tables(two_group_tables | {"design": design}), measure_tables(two_group_tables)
    )


def test_a_subjects_samples_in_one_group_are_averaged_and_an_unpaired_one_is_reported(
    two_group_tables,
):
    design = two_group_tables["design"].assign(donor=list("ppqpqr" * 2))
    with pytest.warns(RnaqcWarning) as notes:
        p = measure_tables(two_group_tables | {"design": design}).expression.p_value[
            "drug vs control"
        ]
    a, b, c, d, e, _ = two_group_tables["expression"].to_numpy().T
    np.testing.assert_allclose(p, scipy.stats.ttest_rel([d, e], [(a + b) / 2, c]).pvalue)
    text = " ".join(str(note.message) for note in notes)
    assert "are averaged: a, b" in text
    assert "add nothing to a paired test: f" in text
    with pytest.raises(InputError, match="needs two subjects"):
        measure_tables(two_group_tables | {"design": design.assign(donor=list("pppqqq" * 2))})
