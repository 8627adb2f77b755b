import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import tables


def test_formulas_are_written_as_text_and_read_back(tmp_path):
    table = pd.DataFrame({"=B1": ["=A1", "+Dox", "@x", "-", "-1.5"], "n": np.arange(-1.0, 4)})
    tables.write_table(table, tmp_path / "out.tsv")
    first_cells = [line.split("\t")[0] for line in (tmp_path / "out.tsv").read_text().splitlines()]
    assert first_cells == ["'=B1", "'=A1", "'+Dox", "'@x", "-", "-1.5"]
    assert tables.read_table(tmp_path / "out.tsv")["=B1"].tolist() == table["=B1"].tolist()


@given(value=st.floats(0, 20), threshold=st.integers(0, 200), digits=st.integers(1, 6))
def test_a_rounded_value_stays_on_its_side_of_a_threshold(value, threshold, digits):
    limit = threshold / 10
    for nearby_value in (value, limit - value / 1e4, limit + value / 1e9):
        table = tables.attach_thresholds(pd.DataFrame({"rin": [nearby_value]}), rin=[limit])
        written = float(tables.format_table(table[::-1], header=False, digits=digits))
        assert (written < limit, written > limit) == (nearby_value < limit, nearby_value > limit)
