import pandas as pd

from rnaqc_widgets import reports


def test_verdicts_are_counted_and_flagged_arrays_are_named():
    verdicts = pd.DataFrame({"verdict": ["pass", "warn", "fail"]}, list("abc"))
    assert reports.mirna.describe_verdicts(verdicts) == "1 of 3 arrays pass; look at b, c."
    assert reports.mirna.describe_verdicts(verdicts[:1]) == "1 of 1 arrays pass."


def test_calls_are_counted_in_one_contrast():
    calls = pd.DataFrame({"call": ["up", "none", "down"]}, ["B-A", "B-A", "C-A"])
    actual = reports.mirna.describe_calls(calls, "B-A", "rma")
    assert actual == "B-A with rma: 1 up and 0 down, of 2 detected miRNAs."
