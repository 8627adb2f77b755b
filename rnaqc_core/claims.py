"""A paper's claims, each compared with our result."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import pandas as pd


@dataclass(frozen=True)
class Claim:
    """One claim of a paper.

    Attributes
    ----------
    claim
        The claim, in one line.
    published, ours
        The paper's value and ours, as text.
    data
        The data that our value was computed from, or the reason why there is none.
    holds
        Whether our result supports the claim; None if it is untested.
    basis
        Whether that data is the ``"paper"``'s, ``"other"`` real data, or ``"simulated"``.
    """

    claim: str
    published: str
    ours: str = ""
    data: str = ""
    holds: bool | None = None
    basis: Literal["paper", "other", "simulated"] = "other"

    @property
    def status(self) -> str:
        """The status in the table of claims; always ``untested`` on simulated data."""
        if self.holds is None or self.basis == "simulated":
            return "untested"
        if not self.holds:
            return "contradicted"
        return "reproduced" if self.basis == "paper" else "consistent on other data"


def tabulate_claims(claims: Iterable[Claim]) -> pd.DataFrame:
    """Tabulate claims, as at the end of a paper's notebook.

    Parameters
    ----------
    claims
        The claims.

    Returns
    -------
    pandas.DataFrame
        The columns ``claim``, ``published``, ``ours``, ``data`` and ``status``.
    """
    columns = ["claim", "published", "ours", "data", "status"]
    return pd.DataFrame([{name: getattr(claim, name) for name in columns} for claim in claims])
