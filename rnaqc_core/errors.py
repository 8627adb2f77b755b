"""The errors and warnings that rnaqc addresses to its users."""

import math
import warnings
from collections.abc import Collection, Iterable


class RnaqcError(Exception):
    """The base class of every error whose message is meant for the user."""


class InputError(RnaqcError, ValueError):
    """A file, table or option is invalid; the message names the location and the cause."""


class LimitError(InputError):
    """An input exceeds one of the documented limits."""


class NoSamplesError(InputError):
    """A table has no measurement columns, like a sheet of notes or of test results."""


class DataUnavailableError(RnaqcError):
    """A public data set cannot be found or downloaded."""


class NotOnServerError(DataUnavailableError):
    """The server responded that it has no such file (HTTP status 404)."""


class RnaqcWarning(UserWarning):
    """The result is valid, but rests on an assumption or a correction to the input."""


def warn(message: str) -> None:
    """Issue an :class:`RnaqcWarning`, which commands print and panels display.

    Parameters
    ----------
    message
        The text for the user.
    """
    warnings.warn(message, RnaqcWarning, stacklevel=3)


def format_items(items: Iterable[object], *, max_items: int = 6) -> str:
    """Format a list for a message, truncating long items and counting those left out.

    Parameters
    ----------
    items
        The items.
    max_items
        The maximum number of items to name.

    Returns
    -------
    str
        The comma-separated items.

    Examples
    --------
    >>> format_items("abcde", max_items=2)
    'a, b and 3 more'
    """
    names = [str(item) for item in items]
    text = ", ".join(name if len(name) <= 80 else f"{name[:77]}..." for name in names[:max_items])
    return text if len(names) <= max_items else f"{text} and {len(names) - max_items} more"


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Raise InputError unless a parameter has one of the valid values.

    Parameters
    ----------
    name
        The name of the parameter.
    value
        Its value.
    choices
        The valid values, which the message lists.
    """
    if value not in choices:
        raise InputError(
            f"{name} must be one of {format_items(choices, max_items=30)}, got {value!r}"
        )


def check_range(name: str, value: float, low: float = -math.inf, high: float = math.inf) -> None:
    """Raise InputError unless a parameter is in a closed interval.

    Parameters
    ----------
    name
        The name of the parameter.
    value
        Its value. NaN is in no interval.
    low, high
        The bounds.
    """
    if not low <= value <= high:
        expected = "a number" if (low, high) == (-math.inf, math.inf) else f"in [{low:g}, {high:g}]"
        raise InputError(f"{name} must be {expected}, got {value}")
