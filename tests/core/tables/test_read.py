import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import expression, tables
from rnaqc_core.errors import InputError, RnaqcWarning

CLEAN = "gene,s1,s2\nTP53,1234.5,2.25\nACTB,-3.5,4.125\nMYC,0.5,6\n"
VALUES = pd.DataFrame(
    {"s1": [1234.5, -3.5, 0.5], "s2": [2.25, 4.125, 6]},
    index=pd.Index(["TP53", "ACTB", "MYC"], name="gene"),
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
VARIANTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\xa0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Liver study,,\n,,\n" + CLEAN,
    "title with a comma": "Liver, January\n\n" + CLEAN.replace(",", "\t"),
    "comments": "# Exported: 2020-07-18\n# Source: core facility\n" + CLEAN,
    "separator line": "sep=,\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "empty rows": CLEAN.replace("\nACTB", "\n\n  \n,,\nACTB") + ",,\n",
    "units row": CLEAN.replace("\nTP53", "\n,-,-\nTP53"),
    "group row": ",liver,liver\n" + CLEAN,
    "total row": CLEAN + "Total,1231.5,12.375\n",
    "padded cells": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "blank corner": CLEAN.replace("gene", ""),
    "no corner, from R": CLEAN.replace("gene,", ""),
    "numbered rows": ",gene,s1,s2\n1,TP53,1234.5,2.25\n2,ACTB,-3.5,4.125\n3,MYC,0.5,6\n",
    "names last": "s1,s2,gene\n1234.5,2.25,TP53\n-3.5,4.125,ACTB\n0.5,6,MYC\n",
    "starts in column B": "".join(f",{line}\n" for line in CLEAN.splitlines()),
}


@pytest.fixture
def write_file(tmp_path):
    def write_content(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_content


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gives_the_clean_values(write_file, variant):
    pd.testing.assert_frame_equal(
        expression.read_matrix(write_file(VARIANTS[variant])).values, VALUES
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_gzip(write_file, encoding):
    data = "sample,dose\nMüller,5 µg\n".encode(encoding)
    for content in (data, gzip.compress(data)):
        table = tables.read_table(write_file(content))
        assert table.to_dict("records") == [{"sample": "Müller", "dose": "5 µg"}]


def test_workbook_with_a_title_and_a_second_sheet(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as workbook:
        pd.DataFrame({"about": ["x"]}).to_excel(workbook, sheet_name="Notes", index=False)
        VALUES.to_excel(workbook, sheet_name="Data", startrow=2, startcol=1)
        workbook.sheets["Data"]["A1"] = "Liver study"
    with pytest.warns(RnaqcWarning, match="largest of 2 sheets, 'Data'"):
        pd.testing.assert_frame_equal(expression.read_matrix(path).values, VALUES)
    assert tables.read_table(path, required={"about": ()})["about"].tolist() == ["x"]


def test_columns_match_by_any_spelling_and_rows_keep_their_line_number(write_file):
    path = write_file("Exported,today\n\nSample ID ,GROUP\n007,NA\n\n008,b\n")
    table = tables.read_table(path, required={"sample": ["sample id"]}, optional={"group": ()})
    assert table.to_dict("index") == {
        4: {"sample": "007", "group": "NA"},
        6: {"sample": "008", "group": "b"},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("gene,s1,s2\n", "a header and no rows"),
        (CLEAN.replace("0.5", "about 0.5"), "line 4, column s1: 'about 0.5' is not a number"),
        ('gene,s1\nA,"1,234"\nB,56\n', "line 2, column s1: '1,234' may hold decimals or thousands"),
        ("gene;s1\nA;1.234\nB;56\n", "'1.234' may hold decimals or thousands"),
        (CLEAN.replace("4.125", "4,125"), "line 3: more cells than the header"),
        (CLEAN[:-4], "truncated"),
        (CLEAN.replace("s2", "s1"), "more than once: s1"),
        ("TP53,1.25,2.25\nMYC,3.25,4.75\n", "add a header"),
        ("s1,s2\n1.5,2.5\n3.5,4.5\n", "no column of gene names"),
        (gzip.compress(CLEAN.encode())[:-9], "truncated or corrupt"),
        (b"PK\x03\x04 not a workbook", "not a readable Excel workbook"),
        (b"\x00\x01\x02" * 50, "not a table"),
    ],
)
def test_an_invalid_table_raises_with_the_cause(write_file, content, message):
    with pytest.raises(InputError, match=message):
        expression.read_matrix(write_file(content))


def test_missing_column_error_lists_the_header(write_file):
    with pytest.raises(InputError, match=r"no column named group .* has gene, s1, s2"):
        tables.read_table(write_file(CLEAN), required={"group": ["condition"]})


@given(variant=st.sampled_from(sorted(VARIANTS)), data=st.data())
def test_a_corrupted_table_gives_a_result_or_an_input_error(
    tmp_path_factory, corrupt_bytes, variant, data
):
    path = tmp_path_factory.getbasetemp() / "corrupt.csv"
    path.write_bytes(data.draw(corrupt_bytes(VARIANTS[variant].encode())))
    try:
        assert expression.read_matrix(path).values.dtypes.eq(float).all()
    except InputError as error:
        assert "corrupt.csv" in str(error)
