"""What the result objects of all methods have in common."""

import html
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd

_MAX_DISPLAYED_ROWS = 20


class Result(ABC):
    """A result with a main ``table`` and a :meth:`summary`, both of which a notebook displays.

    ``table`` is an attribute, or a method whose optional parameters are the thresholds.
    """

    if TYPE_CHECKING:

        @property
        def table(self) -> pd.DataFrame | Callable[..., pd.DataFrame]:
            """The main table."""

    @abstractmethod
    def summary(self) -> str:
        """Describe the result in a few sentences of plain text.

        Returns
        -------
        str
            The description, at the default thresholds.
        """

    def _repr_html_(self) -> str:
        table = self.table  # A property may compute it, so it is read once.
        if not isinstance(table, pd.DataFrame):
            table = table()
        summary = html.escape(self.summary()).replace("\n", "<br>")
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{summary}</p>'
            f"{table.to_html(max_rows=_MAX_DISPLAYED_ROWS, show_dimensions=True)}</div>"
        )
