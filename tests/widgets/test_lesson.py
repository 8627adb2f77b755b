import pytest

from rnaqc_widgets import check


@pytest.mark.parametrize(
    ("answer", "expected", "feedback"),
    [
        (" YES", "yes", "explanation"),
        (["b", "A"], ["a", "b"], "explanation"),
        (3.1, 3, "explanation"),
        (4, 3, "hint"),
        (0, 3, "zero"),
    ],
)
def test_check_prints_the_explanation_or_the_matching_hint(capsys, answer, expected, feedback):
    check(answer, expected, because="explanation", hint="hint", within=0.2, mistakes={0: "zero"})
    assert capsys.readouterr().out.split()[-1] == feedback
