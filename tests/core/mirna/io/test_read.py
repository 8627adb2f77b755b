import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.mirna import (
    assert_same_signals,
    drop_columns,
    format_gene_view_file,
)


def test_written_arrays_read_back(mirna_arrays, mirna_targets_path):
    read = mirna.read(mirna_targets_path)
    assert_frame_equal(read.intensity, mirna_arrays.intensity)
    assert_frame_equal(read.total, mirna_arrays.total, atol=1e-5)
    assert_frame_equal(read.detected, mirna_arrays.detected)
    assert_frame_equal(read.positions, mirna_arrays.positions)
    assert read.groups.tolist() == list("AAABBB")
    assert read.notes == ()


def test_one_thread_reads_the_same(write_mirna_study):
    path = write_mirna_study()
    assert_frame_equal(mirna.read(path, jobs=1).intensity, mirna.read(path, jobs=3).intensity)


@pytest.mark.parametrize(
    ("columns", "methods"),
    [
        (["ProbeName", "GeneName", "ControlType", "gMeanSignal"], ["rma", "rma-bg"]),
        (["SystematicName", "ControlType", "gTotalGeneSignal"], ["quantile", "p75"]),
    ],
)
def test_each_method_requires_only_its_columns(write_mirna_study, columns, methods):
    minimal_arrays = mirna.read(write_mirna_study(lambda table: table[["FEATURES", *columns]]))
    assert mirna.available_methods(minimal_arrays) == methods
    assert_same_signals(minimal_arrays, mirna.read(write_mirna_study()), methods)
    assert len(mirna.assess(minimal_arrays)) == 4
    assert (
        mirna.differential_expression(minimal_arrays)
        .table["log2_fold_change_subtracted"]
        .notna()
        .all()
    )


@pytest.mark.parametrize(
    ("columns", "method", "message"),
    [
        (["gTotalGeneSignal"], "p75", "B_1.txt: .* needs the column gTotalGeneSignal"),
        (["gMeanSignal", "gMedianSignal"], "rma", "B_1.txt: RMA needs each feature's signal"),
    ],
)
def test_a_method_names_the_file_that_lacks_its_column(write_mirna_study, columns, method, message):
    arrays = mirna.read(write_mirna_study(drop_columns(*columns), only_sample="B_1"))
    with pytest.raises(InputError, match=message):
        mirna.process(arrays, method)


def test_one_compact_file_makes_all_use_medians(write_mirna_study):
    mixed = mirna.read(write_mirna_study(drop_columns("gMeanSignal"), only_sample="B_2"))
    assert mixed.notes == ("gMedianSignal stands in for gMeanSignal in all files",)
    assert_same_signals(mixed, mirna.read(write_mirna_study(drop_columns("gMeanSignal"))))


def test_gene_view_files_default_to_quantile(write_mirna_study):
    arrays = mirna.read(write_mirna_study(format_file=format_gene_view_file))
    assert arrays.notes == ()
    assert_frame_equal(
        mirna.process(arrays), mirna.process(mirna.read(write_mirna_study()), "quantile")
    )
    with pytest.raises(InputError, match=r"A_1\.txt: RMA needs .* GeneView"):
        mirna.process(arrays, "rma")


def test_blank_cells_are_missing_values(write_mirna_study):
    def clear_cells(table):
        table.loc[5, ["gMeanSignal", "gTotalProbeSignal"]] = ""
        table.loc[6, "ProbeName"] = ""
        return table

    with pytest.warns(RnaqcWarning, match="B_1: 1 values of gMeanSignal are blank"):
        arrays = mirna.read(write_mirna_study(clear_cells, only_sample="B_1"))
    for method in ("rma", "rma-bg"):
        assert mirna.process(arrays, method).notna().all(axis=None)
    assert mirna.assess(arrays)["replicate_cv_percent"].notna().all()


def test_newer_gene_names_for_the_same_probes(write_mirna_study):
    renamed = write_mirna_study(
        lambda table: table.replace("sim-miR-7", "sim-miR-7-5p"), only_sample="B_1"
    )
    with pytest.warns(RnaqcWarning, match=r"B_1\.txt: some probes have other gene names"):
        assert_same_signals(mirna.read(renamed), mirna.read(write_mirna_study()))


def test_gene_view_and_feature_files_do_not_mix(write_mirna_study, mirna_feature_tables):
    path = write_mirna_study()
    path.with_name("B_1.txt").write_text(format_gene_view_file(mirna_feature_tables["B_1"]))
    with pytest.raises(InputError, match=r"B_1\.txt: .* not a mix"):
        mirna.read(path)


@pytest.mark.parametrize(
    "compute_table",
    [
        mirna.assess,
        mirna.process,
        lambda source: mirna.differential_expression(source).table,
        lambda source: mirna.compare_methods(source).summary,
    ],
)
def test_entry_points_accept_the_sources_of_read(write_mirna_study, compute_table):
    path = write_mirna_study()
    expected = compute_table(mirna.read(path))
    targets = pd.read_csv(path, sep="\t")
    targets["FileName"] = [str(path.with_name(name)) for name in targets["FileName"]]
    for source in (path, str(path), path.parent, sorted(path.parent.iterdir()), targets):
        assert_frame_equal(compute_table(source), expected)


def test_provenance_is_recorded_in_fields(mirna_targets_path, write_mirna_study, tmp_path):
    assert mirna.read(mirna_targets_path).is_simulated
    for name, series in {
        "simulated_microgravity": None,
        "GSE19232_RAW": "GSE19232",
        "GSE19232_followup": None,
    }.items():
        arrays = mirna.read(write_mirna_study().parent.rename(tmp_path / name))
        assert (arrays.name, arrays.is_simulated, arrays.geo_series) == (name, False, series)


def test_an_extra_column_does_not_replace_the_role_of_the_same_name(write_mirna_study):
    path = write_mirna_study(lambda table: table.assign(total="7"))
    arrays = mirna.read(path, extra=["total"])
    assert (arrays.extra["total"] == 7).all(axis=None)
    assert_frame_equal(arrays.total, mirna.read(path).total)
