import numpy as np
import pytest

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.mirna import (
    THREE_GROUPS,
    estimate_changes,
    make_targets,
)

VALUES = [0, 2, 3, 5, 10, 12]


@pytest.mark.parametrize(
    "formula", [None, "~ group", "~ 0 + Treatment", "subject + Treatment", "~ C(group)"]
)
def test_contrasts_do_not_depend_on_the_coding(formula):
    assert estimate_changes(THREE_GROUPS, VALUES, formula=formula) == {
        "B-A": 3,
        "C-A": 10,
        "C-B": 7,
    }


def test_contrast_expressions():
    contrasts = [
        "treated = (B + C)/2 - A",
        "-A + 0.5*B + C*0.5",
        "group[C] - group[B]",
        "group[T.B]",
        "groupC - groupA",
    ]
    assert list(estimate_changes(THREE_GROUPS, VALUES, contrasts=contrasts).values()) == [
        6.5,
        6.5,
        7,
        3,
        10,
    ]
    assert estimate_changes(THREE_GROUPS, VALUES, contrasts=contrasts[0]) == {"treated": 6.5}


@pytest.mark.parametrize(
    "names", [("wild-type", "wild-type + drug", "0 h"), ("1", "2", "3"), ("a*", "<b>", "if")]
)
def test_group_names_may_contain_operators_and_digits(names):
    a, b, c = names
    contrasts = {"one": f"{c} - {a}", "two": f"({c} + {b})/2 - {a}"}
    assert estimate_changes(
        make_targets(group=np.repeat(names, 2)), VALUES, contrasts=contrasts
    ) == {
        "one": 10,
        "two": 6.5,
    }


def test_an_interaction():
    targets = make_targets(group="AAAABBBB", sex="ffmmffmm")
    actual = estimate_changes(
        targets,
        [0, 0, 0, 0, 1, 1, 3, 3],
        formula="~ group * sex",
        contrasts=["B-A", "group[T.B]:sex[T.m]"],
    )
    assert list(actual.values()) == [2, 2]


def test_changes_are_from_the_control_wherever_it_is_listed():
    targets = make_targets(group=["drug", "drug", "Control", "Control"])
    assert estimate_changes(targets, [3, 5, 0, 2]) == {"drug-Control": 3}


def test_numbers_made_a_factor_can_be_contrasted():
    targets = make_targets(**{"dose": [0, 0, 5, 5, 10, 10], "scan day": "xyxyxy"})
    options = {"formula": "~ C(dose) + `scan day`", "contrasts": "10 - 5"}
    assert estimate_changes(targets, VALUES, **options) == {"10 - 5": 7}


def test_contrasts_confounded_with_subjects_are_dropped():
    with pytest.warns(RnaqcWarning, match="C-A, D-A, C-B, D-B cannot be estimated"):
        design = mirna.make_design(make_targets(group="ABABCDCD", subject="11223344"))
    assert list(design.contrasts) == ["B-A", "D-C"]


@pytest.mark.parametrize(
    ("contrast", "expected"),
    [
        ("B + -A", 3),
        ("--B - +A", 3),
        ("A * -0.5 + B * 0.5", 1.5),
        ("(A - B) / -2", 1.5),
        ("1/3*B + 2/3*C - A", 23 / 3),
        ("1e-1 * (C - A)", 1),
        (".5*B - A/2.", 1.5),
        ("B + B - 2*A", 6),
    ],
)
def test_signs_fractions_and_exponents(contrast, expected):
    actual = estimate_changes(THREE_GROUPS[["group"]], VALUES, contrasts=contrast)
    assert actual == {contrast: pytest.approx(expected)}


@pytest.mark.parametrize(
    "contrast",
    ["B=A", "B - A, C - A", "(B - A)/0", "B / A", "(B - A", "B A", "B -", "()", " ", "7"],
)
def test_an_expression_that_is_not_one_linear_combination_raises(contrast):
    with pytest.raises(InputError, match="not a comparison of known levels"):
        mirna.make_design(THREE_GROUPS, contrasts=contrast)


@pytest.mark.parametrize("contrast", ["1/2*B + 1/2*C - A", "(B + C)*(1/2) - A", "(B + C)/(2) - A"])
def test_weights_may_equal_the_names_of_numbered_subjects(contrast):
    assert estimate_changes(THREE_GROUPS, VALUES, contrasts=contrast) == {contrast: 6.5}
