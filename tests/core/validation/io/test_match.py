import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError, RnaqcWarning


def test_unmatched_names_are_reported(two_group_tables):
    two_group_tables["qpcr"] = two_group_tables["qpcr"].rename(
        index={"G0": "Typo1", "G1": "g1"}, columns={"u": "uu"}
    )
    with pytest.warns(RnaqcWarning) as records:
        experiment = validation.read(**two_group_tables)
    messages = "\n".join(str(warning.message) for warning in records)
    assert all(part in messages for part in ("out: Typo1", "out: uu", "neither table: u"))
    assert "G1" in experiment.qpcr.levels.index


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ("cccdddeeefff", "replicates of c, d, and the qPCR table has e, f"),
        ("cccccccccddd", "all samples are in c"),
        ("cdefghcccddd", "two samples a group"),
    ],
)
def test_conditions_that_do_not_match(two_group_tables, conditions, message):
    two_group_tables["design"]["condition"] = list(conditions)
    with pytest.raises(InputError, match=message):
        validation.read(**two_group_tables)


def test_a_design_without_the_qpcr_samples_and_a_transposed_table(two_group_tables):
    with pytest.raises(InputError, match=r"none of its samples \(u, v, w"):
        validation.read(**two_group_tables | {"design": two_group_tables["design"][:6]})
    with pytest.raises(InputError, match="transpose"):
        validation.read(**two_group_tables | {"expression": two_group_tables["expression"].T})
