import pandas as pd
import pytest

from rnaqc_core import expression, tables
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.core.expression.inputs import COUNTS, LOGS


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Gene,WT,,,KO,,,Description,Biotype,Locus\n,a,b,c,d,e,f,,,", list("abcdef")),
        (",WT,WT,WT,KO,KO,KO,x,y,z\ngene,1,2,3,4,5,6,7,8,9", list("123456")),
        (
            "gene,1.10,1.11,1.12,2.10,2.11,2.12,x,y,z",
            ["1.10", "1.11", "1.12", "2.10", "2.11", "2.12"],
        ),
    ],
)
def test_two_row_and_numeric_headers(header, names, tmp_path):
    body = COUNTS.astype(int).assign(x="text", y="text", z="text").to_csv(header=False)
    (tmp_path / "table.csv").write_text(f"{header}\n{body}")
    values = expression.read_matrix(tmp_path / "table.csv").values
    pd.testing.assert_frame_equal(values, COUNTS.set_axis(names, axis="columns"))


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("Sample name\nWT S1\nWT S2\n", ["WT S1", "WT S2"]),
        ("Name,Liver study\nSample,Group\n#2,\nb,x\n", ["#2", "b"]),
    ],
)
def test_header_of_a_sample_sheet_is_found(text, samples, tmp_path):
    (tmp_path / "sheet.csv").write_text(text)
    columns = {"required": {"sample": ["sample name", "name"]}, "optional": {"group": []}}
    assert tables.read_table(tmp_path / "sheet.csv", **columns)["sample"].tolist() == samples


def test_unsupported_source_type_is_an_error():
    with pytest.raises(
        InputError, match="must be a path, a DataFrame or an AnnData object, got list"
    ):
        expression.read_matrix([1, 2])


def test_truncated_gct_is_an_error(tmp_path):
    body = LOGS.assign(Description="x")[["Description", *LOGS]].to_csv(sep="\t")
    (tmp_path / "table.gct").write_text(f"#1.2\n301\t6\n{body}")
    with pytest.raises(InputError, match="line 2 states 301 rows, got 300"):
        expression.read_matrix(tmp_path / "table.gct")


def test_used_worksheets_are_recorded(tmp_path):
    with pd.ExcelWriter(tmp_path / "table.xlsx") as workbook:
        LOGS.iloc[:, :3].to_excel(workbook, sheet_name="March")
        pd.DataFrame({"note": ["repeat S2"]}).to_excel(workbook, sheet_name="Notes", index=False)
        LOGS.iloc[:, 3:].to_excel(workbook, sheet_name="June")
    with pytest.warns(RnaqcWarning):
        assert expression.read_matrix(tmp_path / "table.xlsx").sheets == ("March", "June")
