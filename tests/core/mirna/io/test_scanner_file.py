import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, LimitError
from tests.fixtures.mirna import (
    assert_same_signals,
    drop_columns,
    format_gene_view_file,
    format_scanner_file,
)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\t\t\t\r\n").encode(),
        lambda text: text.replace("\t", ",").encode("utf-8-sig"),
        lambda text: text.replace("\t", ";").replace(".", ",").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: (text + "\t\t\n\n").encode(),
        lambda text: text.replace("gMeanSignal", "GMEANSIGNAL").encode(),
        lambda text: text.replace("sim-miR-1\t", '"sim-miR-1"\t').encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_file_resaved_by_a_spreadsheet_reads_the_same(write_mirna_study, resave):
    path = write_mirna_study()
    file = path.with_name("A_2.txt")
    file.write_bytes(resave(file.read_text()))
    assert_same_signals(mirna.read(path), mirna.read(write_mirna_study()), ["rma", "p75"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda table: table.assign(ProbeName=table["ProbeName"] + "x"),
            "its design .* is not that of A_1",
        ),
        (lambda table: table.replace("sim-miR-7", "sim-miR-8"), "assigns probes to other genes"),
        (lambda table: table.iloc[:-9], "lists only"),
        (lambda table: table.iloc[:0], "lists no features"),
        (lambda table: pd.concat([table, table.tail(1)]), r"FeatureNum \d+ is listed twice"),
        (lambda table: table.assign(Row="1.5"), "Row is not an integer"),
        (drop_columns("ControlType"), "no feature table with a ControlType"),
        (drop_columns("GeneName", "SystematicName"), "no column names the genes"),
        (drop_columns("gMeanSignal", "gMedianSignal", "gTotalGeneSignal"), "no signal"),
        (
            lambda table: table.assign(
                gMeanSignal=table["gMeanSignal"].mask(table.index == 2, "high")
            ),
            "line 13, column gMeanSignal: 'high'",
        ),
    ],
)
def test_an_invalid_file_is_named_with_the_cause(write_mirna_study, change, message):
    with pytest.raises(InputError, match=rf"B_1\.txt.*{message}"):
        mirna.read(write_mirna_study(change, only_sample="B_1"))


@pytest.mark.parametrize("name", ["A_1.txt", "B_2.txt"])
@pytest.mark.parametrize("format_file", [format_scanner_file, format_gene_view_file])
@pytest.mark.parametrize(
    "truncate",
    [
        lambda data: data[: data.rindex(b"\n", 0, len(data) // 2) + 1],
        lambda data: data[:-9],
        lambda data: gzip.compress(data)[:-20],
    ],
)
def test_a_truncated_file_is_named(write_mirna_study, name, format_file, truncate):
    file = write_mirna_study(format_file=format_file).with_name(name)
    file.write_bytes(truncate(file.read_bytes()))
    with pytest.raises(InputError, match=f"{name}[:,].*truncated"):
        mirna.read(file.with_name("targets.tsv"))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gene-expression.txt", "an mRNA or other array"),
        ("miRNA.txt", "truncated: it lists 5 features"),
        ("miRNA_blanks.txt", "truncated: it lists 5 features"),
    ],
)
def test_real_unusable_files(data_directory, name, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        mirna.read(data_directory / "mirna/data/NCIP__caarray" / name)


def test_a_decompression_bomb_is_refused(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"FEPARAMS\n" * 2**20) * 12)
    with pytest.raises(LimitError, match="expands more than"):
        mirna.read(tmp_path / "a.txt.gz")


@pytest.mark.parametrize("format_file", [format_scanner_file, format_gene_view_file])
def test_corrupt_files_give_a_result_or_an_input_error(
    write_mirna_study, corrupt_bytes, format_file
):
    path = write_mirna_study(lambda table: table.iloc[:150], format_file=format_file)
    files = [path.with_name(name) for name in ("A_1.txt", "B_1.txt")]
    originals = [file.read_bytes() for file in files]

    @given(
        st.integers(0, 1).flatmap(
            lambda file_index: st.tuples(st.just(file_index), corrupt_bytes(originals[file_index]))
        )
    )
    def check_corruption(case):
        for file_index, file in enumerate(files):
            file.write_bytes(case[1] if file_index == case[0] else originals[file_index])
        try:
            signal = mirna.process(mirna.read(path, jobs=1))
        except InputError as error:
            assert ".txt" in str(error)
        else:
            assert not np.isinf(signal).any(axis=None)

    check_corruption()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "windows-1252"])
@pytest.mark.parametrize("locations", ["header", "features", "header features", "column"])
def test_non_ascii_text_reads_the_same_in_each_encoding(
    mirna_feature_tables, tmp_path, encoding, locations
):
    text = "Müller’s"  # the apostrophe differs between Windows-1252 and Latin-1
    grid, gene, column = (
        text if location in locations.split() else "ascii"
        for location in ("header", "features", "column")
    )
    table = mirna_feature_tables["A_1"].replace("sim-miR-1", gene).assign(**{column: "1"})
    path = tmp_path / "A_1.txt"
    path.write_bytes(format_scanner_file(table, grid).encode(encoding))
    arrays = mirna.read(path, extra=[column])
    assert arrays.scanner["Grid_Name"].item() == grid
    assert gene in arrays.mirnas
    assert (arrays.extra[column] == 1).all(axis=None)


def test_trailing_spaces_do_not_hide_that_a_file_is_truncated(write_mirna_study):
    file = write_mirna_study().with_name("A_1.txt")
    file.write_text("".join(f"{line}  \n" for line in file.read_text().splitlines()[:-20]))
    with pytest.raises(InputError, match="truncated: it lists"):
        mirna.read(file)
