"""The sentences that summarise a study of microRNA arrays."""

import pandas as pd

from rnaqc_core import mirna
from rnaqc_core.errors import format_items


def describe_verdicts(verdicts: pd.DataFrame) -> str:
    """Count the arrays that pass, and name the others.

    Parameters
    ----------
    verdicts
        From ``mirna.assess``.

    Returns
    -------
    str
        One sentence.
    """
    flagged_samples = verdicts.index[verdicts["verdict"] != mirna.Verdict.PASS.value]
    text = f"{len(verdicts) - len(flagged_samples)} of {len(verdicts)} arrays pass"
    return (
        f"{text}; look at {format_items(flagged_samples)}." if len(flagged_samples) else f"{text}."
    )


def describe_calls(calls: pd.DataFrame, contrast: str, method: str) -> str:
    """Count the miRNAs that are called in one contrast.

    Parameters
    ----------
    calls
        From ``DifferentialExpression.call``.
    contrast
        The contrast's name.
    method
        The processing method that was tested.

    Returns
    -------
    str
        One sentence.
    """
    directions = calls.loc[[contrast], "call"]
    return (
        f"{contrast} with {method}: {(directions == 'up').sum()} up and "
        f"{(directions == 'down').sum()} down, of {len(directions)} detected miRNAs."
    )


def describe_untestable(reason: str) -> str:
    """State why nothing is tested.

    Parameters
    ----------
    reason
        From ``mirna.why_untestable``.

    Returns
    -------
    str
        One sentence.
    """
    return f"Nothing is tested: {reason}."
