import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import snr
from rnaqc_core.errors import InputError
from tests.fixtures.snr import assert_human_study_equal, format_series_matrix


def test_series_matrix_with_carriage_returns_cp1252_and_repeated_keys(bladder_values, tmp_path):
    values = bladder_values.set_axis([*map(str, range(7892501, 7892900)), "AFFX-BioB-3_at"])
    text = format_series_matrix(
        values,
        ("!Sample_description", "a line\rbreak, 45°C"),
        ("!Sample_characteristics_ch1", "drug: a"),
        ("!Sample_characteristics_ch1", "drug: b"),
    )
    (tmp_path / "matrix.txt").write_bytes(text.encode("cp1252"))
    study = snr.read(tmp_path / "matrix.txt")
    pd.testing.assert_frame_equal(study.values, values, check_names=False)
    assert study.samples["drug"].eq("a; b").all()


def test_family_soft_includes_its_platform(bladder_values, tmp_path):
    values = bladder_values
    probes = [f"p{number}" for number in range(len(values))]
    platform = pd.DataFrame({"ID": probes, "ENTREZ_GENE_ID": values.index}).to_csv(
        sep="\t", index=False
    )
    text = (
        f"^DATABASE = Geo\n^PLATFORM = GPL1\n!platform_table_begin\n{platform}!platform_table_end\n"
    )
    for sample, column in values.set_axis(probes).items():
        table = column.rename("VALUE").to_csv(sep="\t", index_label="ID_REF")
        text += f"^SAMPLE = {sample}\n!Sample_platform_id = GPL1\n"
        text += f"!sample_table_begin\n{table}!sample_table_end\n"
    (tmp_path / "family.soft").write_text(text)
    assert_human_study_equal(snr.read(tmp_path / "family.soft"), values)


@given(data=st.data())
def test_corrupt_series_give_a_result_or_an_input_error(
    bladder_values, corrupt_bytes, tmp_path_factory, data
):
    path = tmp_path_factory.getbasetemp() / "corrupt.txt"
    path.write_bytes(
        data.draw(corrupt_bytes(format_series_matrix(bladder_values.iloc[:25, :5]).encode()))
    )
    try:
        assert len(snr.assess(path).flag()) >= 4
    except InputError as error:
        assert "corrupt.txt" in str(error)
