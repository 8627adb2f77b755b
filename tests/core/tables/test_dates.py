import pandas as pd
import pytest

from rnaqc_core import tables
from rnaqc_core.errors import RnaqcWarning


def test_dates_become_gene_symbols_again():
    with pytest.warns(RnaqcWarning) as caught_warnings:
        genes = tables.restore_gene_symbols(
            pd.Index(["2-Sep", "Sep-09", "2021-03-05", "1-Mar", "TP53"]), "table"
        )
    assert genes.tolist() == ["SEPT2", "SEPT9", "MARCH5", "1-Mar", "TP53"]
    assert "MARC or a MARCH" in str(caught_warnings[-1].message)
