"""Feedback on the exercises of the workshop notebooks."""

from collections.abc import Collection, Mapping
from numbers import Real

#: The prefix of the feedback on a correct answer.
CORRECT = "✓ Right."
#: The prefix of the feedback on an incorrect answer.
INCORRECT = "✗ Not yet."
#: The prefix of the feedback while the answer is None.
UNANSWERED = "… No answer yet."


def check(
    answer: object,
    expected: object,
    *,
    because: str,
    hint: str,
    within: float = 0,
    mistakes: Mapping[object, str] | None = None,
) -> None:
    """Print whether a learner's answer is correct, with an explanation or a hint.

    Parameters
    ----------
    answer
        The learner's answer, or None if there is none yet.
    expected
        The correct answer: a number, a word (in any letter case), or a collection of them (in
        any order).
    because
        The explanation to print after a correct answer.
    hint
        The hint to print after an incorrect answer.
    within
        The absolute tolerance for a single number.
    mistakes
        Likely incorrect answers, each with the text to print in place of `hint`.

    Examples
    --------
    >>> from rnaqc_widgets import check
    >>> check(7.1, 7, within=0.2, because="The 28S peak has shrunk.", hint="See the table.")
    ✓ Right. The 28S peak has shrunk.
    >>> check("Lung", "liver", because="Its RIN is the lowest.", hint="Sort by RIN.")
    ✗ Not yet. Sort by RIN.
    """
    if answer is None:
        print(UNANSWERED, "Replace None in the cell above, and run both cells.")
    elif _is_match(answer, expected, within):
        print(CORRECT, because)
    else:
        specific_hints = (
            text for mistake, text in (mistakes or {}).items() if _is_match(answer, mistake, within)
        )
        print(INCORRECT, next(specific_hints, hint))


def _is_match(answer: object, expected: object, tolerance: float) -> bool:
    """Compare two numbers within `tolerance`, and anything else as sets of strings."""
    if isinstance(answer, Real) and isinstance(expected, Real):
        return abs(float(answer) - float(expected)) <= tolerance + 1e-12
    return _normalise_answer(answer) == _normalise_answer(expected)


def _normalise_answer(value: object) -> set[str]:
    """Return `value`, or its items, as a set of stripped and case-folded strings."""
    items = value if isinstance(value, Collection) and not isinstance(value, str) else [value]
    return {str(item).strip().casefold() for item in items}
