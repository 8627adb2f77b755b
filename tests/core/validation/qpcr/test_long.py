import pandas as pd
import pytest

from rnaqc_core import validation
from tests.fixtures.validation import (
    PLATES,
    assert_levels,
    read_levels,
)


def test_the_same_wells_on_two_sheets_are_read_once(tmp_path):
    water = pd.DataFrame([{"well": "P1", "sample": "water", "gene": "ACTB", "Cq": 36}])
    wells = pd.concat([PLATES[0], water])
    with pd.ExcelWriter(tmp_path / "export.xlsx") as book:
        wells.assign(Call="POSITIVE").to_excel(book, sheet_name="Target Call", index=False)
        wells.assign(Task=["UNKNOWN"] * 8 + ["NTC"]).to_excel(book, sheet_name="Main", index=False)
    assert validation.read_wells(tmp_path / "export.xlsx")["control"].tolist() == [False] * 8 + [
        True
    ]


@pytest.mark.parametrize(
    "modify_plate", [lambda p: p.assign(Comment="rerun"), lambda p: p.drop(columns="well")]
)
def test_a_plate_on_a_sheet_with_other_columns_is_read(tmp_path, modify_plate):
    with pd.ExcelWriter(tmp_path / "plates.xlsx") as book:
        PLATES[0].to_excel(book, sheet_name="Results", index=False)
        modify_plate(PLATES[1]).to_excel(book, sheet_name="Plate 2", index=False)
    assert_levels(read_levels(tmp_path / "plates.xlsx"))


def test_delta_cq_is_preferred_to_cq_unless_reference_genes_are_named(write_file):
    path = write_file("sample,gene,Ct,ΔCt\ns1,MYC,25,7\ns1,JUN,20,2\n")
    assert validation.read_qpcr(path).levels.loc["MYC", "s1"] == -7
    assert validation.read_qpcr(path, reference_genes="JUN").levels.loc["MYC", "s1"] == -5


def test_a_blank_among_wells_marked_undetermined_is_not_measured(write_file):
    qpcr = validation.read_qpcr(
        write_file("sample,gene,dCt\na,MYC,5\nb,MYC,Undetermined\nc,MYC,NA\nc,JUN,3")
    )
    assert qpcr.undetected.loc["MYC"].tolist() == [False, True, False]
