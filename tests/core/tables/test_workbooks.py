import numpy as np
import openpyxl
import pandas as pd
import pytest

from rnaqc_core import expression, tables
from rnaqc_core.errors import InputError, LimitError, RnaqcWarning

SHEET = pd.DataFrame({"sample": list("abcd"), "group": list("xxyy")})
REQUIRED = {"sample": ["name"]}
GENERATOR = np.random.default_rng(0)
COUNTS = pd.DataFrame(
    GENERATOR.poisson(GENERATOR.lognormal(5, 1, (80, 1)), (80, 6)).astype(float),
    index=pd.Index([f"G{number}x" for number in range(80)], name="gene"),
    columns=list("uvwxyz"),
)
TESTS = pd.DataFrame(GENERATOR.random((80, 4)), COUNTS.index, ["logFC", "t", "P.Value", "B"])


@pytest.fixture
def save_workbook(tmp_path):
    def save_sheets(sheets, cells=None):
        with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as workbook:
            for name, table in sheets.items():
                table.to_excel(workbook, sheet_name=name, index=table.index.name is not None)
            for address, value in (cells or {}).items():
                workbook.sheets[name][address] = value
        return tmp_path / "book.xlsx"

    return save_sheets


@pytest.mark.parametrize(
    "second",
    [
        SHEET[2:],
        SHEET[2:][["group", "sample"]].rename(columns=str.upper),
        SHEET[2:].assign(remark="thawed"),
        SHEET[2:].rename(columns={"sample": "Name"}).assign(remark="thawed", date="June"),
        SHEET,
    ],
    ids=[
        "same header",
        "other order and case",
        "one more column",
        "another alias",
        "repeated rows",
    ],
)
def test_sheets_of_one_layout_are_stacked(save_workbook, second):
    primers = pd.DataFrame({"name": ["ACTB"], "sequence": ["ACGT"]})
    path = save_workbook({"March": SHEET[:2], "Primers": primers, "June": second})
    with pytest.warns(RnaqcWarning, match="read the sheets 'March', 'June', and not 'Primers'"):
        table = tables.read_table(path, required=REQUIRED)
    assert table[["sample", "group"]].to_numpy().tolist() == SHEET.to_numpy().tolist()
    assert table.index[-1].endswith("of sheet 'June'")


def test_a_sheet_that_describes_the_same_samples_otherwise_is_not_stacked(save_workbook):
    path = save_workbook({"Design": SHEET, "Extraction": SHEET.assign(kit="column")})
    assert tables.read_table(path, required=REQUIRED)["sample"].tolist() == list("abcd")


@pytest.mark.parametrize(
    "sheets",
    [
        {"first": COUNTS[:30], "second": COUNTS[30:]},
        {"first": COUNTS.iloc[:, :2], "second": COUNTS.iloc[::-1, 2:]},
        {"first": COUNTS.iloc[:, :4], "second": COUNTS.iloc[:, 2:]},
        {"all": COUNTS, "significant": COUNTS[:9]},
        {"TPM": COUNTS / 7.3, "counts": COUNTS, "log": np.log2(COUNTS + 1)},
        {"counts": COUNTS, "samples": SHEET},
        {"counts": COUNTS, "tests": TESTS},
        {"counts": COUNTS, "tests": TESTS[["logFC", "P.Value"]]},
    ],
    ids=[
        "by genes",
        "by samples",
        "shared controls",
        "subset",
        "scales",
        "design",
        "limma",
        "edgeR",
    ],
)
def test_a_matrix_is_the_same_however_its_sheets_divide_it(save_workbook, sheets):
    values = expression.read_matrix(save_workbook(sheets)).values
    pd.testing.assert_frame_equal(values.sort_index(), COUNTS.sort_index())


def test_sheets_that_contradict_each_other_or_hold_a_fault_are_refused(save_workbook):
    with pytest.raises(InputError, match=r"'(Liver|Kidney)' have different values for the same"):
        expression.read_matrix(save_workbook({"Liver": COUNTS, "Kidney": COUNTS + 5}))
    path = save_workbook({"first": COUNTS[:50], "second": COUNTS[50:]}, {"C4": "12o"})
    with pytest.raises(InputError, match="sheet 'second', line 4, column v: '12o'"):
        expression.read_matrix(path)
    with pytest.raises(InputError, match="each hold an export"):
        tables.read_rows(save_workbook({"run 1": SHEET, "run 2": SHEET}))


@pytest.mark.parametrize("address", ["Z1048576", "XFD3", "XFD1048576", "A500000"])
def test_a_stray_cell_is_ignored_before_the_sheet_is_allocated(save_workbook, address):
    path = save_workbook({"Design": SHEET}, {address: "x"})
    with pytest.warns(RnaqcWarning, match=f"far outside the table: {address}"):
        texts = tables.read_texts(path)
    assert texts["Design"].splitlines() == SHEET.to_csv(sep="\t", index=False).splitlines()


def test_many_cells_far_outside_the_table_are_refused(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "sample"
    for row in range(tables._workbooks._MAX_STRAY_CELLS + 1):
        workbook.active[f"A{900_000 + row}"] = "a"
    workbook.save(tmp_path / "book.xlsx")
    with pytest.raises(LimitError, match="101 cells from A900000 on"):
        tables.read_table(tmp_path / "book.xlsx")


LOGS = np.log2(COUNTS + 1)
MEANS = LOGS.T.groupby([*"pppqqq"]).mean().T


@pytest.mark.parametrize(
    "other",
    [
        {"means": MEANS},
        {"changes": MEANS.diff(axis="columns").dropna(axis="columns")},
        {"normalized": (LOGS - LOGS.mean() + 7).add_suffix("_adj")},
        {"heat map": LOGS.sub(LOGS.mean(axis="columns"), axis="index")[:20]},
        {"template": LOGS[:0]},
    ],
    ids=lambda sheets: next(iter(sheets)),
)
def test_derived_sheets_add_no_samples(save_workbook, other):
    pd.testing.assert_frame_equal(
        expression.read_matrix(save_workbook({"data": LOGS} | other)).values, LOGS
    )


def test_each_sheet_may_have_its_own_statistics(save_workbook):
    sheets = {
        "p": LOGS.iloc[:, :3].assign(p=MEANS["p"]),
        "q": LOGS.iloc[:, 3:].assign(q=MEANS["q"]),
    }
    pd.testing.assert_frame_equal(expression.read_matrix(save_workbook(sheets)).values, LOGS)


def test_sheets_of_ratios_join_although_genes_have_no_level(save_workbook):
    ratios = pd.DataFrame(GENERATOR.normal(size=COUNTS.shape), COUNTS.index, COUNTS.columns)
    path = save_workbook({"first": ratios.iloc[:, :3], "second": ratios.iloc[:, 3:]})
    pd.testing.assert_frame_equal(expression.read_matrix(path).values, ratios)
