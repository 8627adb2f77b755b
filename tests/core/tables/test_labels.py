import pandas as pd
import pytest

from rnaqc_core import tables
from rnaqc_core.errors import RnaqcWarning


def test_a_label_has_one_spelling_and_different_labels_stay_distinct():
    spellings = ["CTL", "ctl", "ctl", "ctl.", "ｃｔｌ", "day  1", "Day 1", "2", "2.0"]
    distinct = ["ER+", "ER-", "AA", "Aa", "aa", "1.5", "15"]
    with pytest.warns(RnaqcWarning, match="for the label"):
        labels = tables.to_labels(pd.Series([*spellings, *distinct, None]), "table")
    assert labels[:-1].tolist() == ["ctl"] * 5 + ["day  1"] * 2 + ["2"] * 2 + distinct
    assert pd.isna(labels.iloc[-1])


def test_missing_value_markers_are_not_labels_but_none_and_null_are():
    labels = tables.to_labels(pd.Series(["NA", "n/a", "N/A", "-", "–", "#N/A", "none", "null"]), "")
    assert labels.dropna().tolist() == ["none", "null"]
