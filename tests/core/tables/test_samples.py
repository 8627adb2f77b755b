import pandas as pd
import pytest

from rnaqc_core import tables
from rnaqc_core.errors import InputError, RnaqcWarning

GROUP_COLUMNS = ("group", "condition", "treatment", "genotype", "status", "tissue")


def find_group_column(**columns):
    table = pd.DataFrame({label: cells.split() for label, cells in columns.items()})
    return tables.find_group_column(table, GROUP_COLUMNS, "sheet", override="choose {}")


def test_the_sample_column_is_the_one_that_matches_the_data():
    table = pd.DataFrame({"ID": list("123"), "Library": list("abc"), "Name": list("xyz")})
    with pytest.warns(RnaqcWarning, match="matched by the column Library"):
        assert tables.find_sample_column(table, ["b_S2", "a_S1"], "sheet") == 1
    assert tables.find_sample_column(table, ["X1", "X2"], "sheet") == 0
    assert tables.find_sample_column(table, ["unknown"], "sheet") == 2
    assert tables.find_sample_column(table[["Library"]], ["unknown"], "sheet") is None
    with pytest.raises(InputError, match="Library and Partner both match"):
        tables.find_sample_column(table.assign(Partner=list("bca")), list("abc"), "sheet")


def test_a_choice_between_group_columns_is_stated_or_refused(recwarn):
    assert find_group_column(Treatment="a a b b", GErep="1 1 2 2", Sex="f m f m") == "Treatment"
    assert find_group_column(Condition="pass pass fail fail") == "Condition"
    assert not recwarn
    with pytest.warns(RnaqcWarning, match="taken from Treatment; choose Genotype"):
        assert find_group_column(Genotype="w k w k", Treatment="a a b b") == "Treatment"
    with pytest.warns(RnaqcWarning, match="taken from Genotype$"):
        assert find_group_column(Status="ok redo ok redo", Genotype="w w k k") == "Genotype"
    with pytest.warns(RnaqcWarning, match="taken from Genotype$"):
        assert find_group_column(Treatment="none none none", Genotype="w k k") == "Genotype"
    with pytest.raises(InputError, match="could be in Tissue or Diet; choose one"):
        find_group_column(Tissue="a a b b", Diet="x y x y")
    with pytest.raises(InputError, match="could be in Status or Line"):
        find_group_column(Status="old new old new", Line="x x y y")
    assert find_group_column(Status="ok rescanned ok rescanned") is None
