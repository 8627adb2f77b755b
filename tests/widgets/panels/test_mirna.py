from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal

from rnaqc_cli import runner
from rnaqc_core import mirna
from rnaqc_widgets import MirnaPanel, render
from tests.fixtures.mirna import (
    format_gene_view_file,
)


def test_thresholds_give_the_cores_result_without_processing_again(mirna_targets_path, monkeypatch):
    panel = MirnaPanel(mirna_targets_path, method="rma-bg")
    result = mirna.differential_expression(
        mirna.read(mirna_targets_path), "rma-bg", detection_limit=100
    )
    monkeypatch.setattr(mirna, "process", None)
    spec = panel.view.spec
    for name, value in {"detection_limit": 100, "fdr": 0.1, "fold": 2}.items():
        panel.controls[name].value = value
    assert (panel.error, panel.view.spec) == ("", spec)
    assert_frame_equal(panel.table(), result.call(fdr=0.1, fold=2).loc["B-A"])


def test_parameters_are_the_notebooks(mirna_targets_path):
    parameters = MirnaPanel(mirna_targets_path, exclude=["A_1"], fold=1.5).parameters
    assert (
        parameters.keys()
        <= runner.read_default_parameters(runner.NOTEBOOKS / "analyses/mirna.ipynb").keys()
    )
    assert (parameters["targets"], parameters["exclude"]) == ([str(mirna_targets_path)], ["A_1"])
    assert MirnaPanel(**parameters).parameters == parameters


@pytest.mark.parametrize(
    ("view", "text"),
    [
        ("differential expression", "Volcano plot"),
        ("checks on each array", "blemished"),
        ("RLE and components", "PC2"),
        ("surfaces", "Fib_3"),
        ("one miRNA's probes", "The probes of sim-miR"),
        ("methods compared", "fold-change slope"),
    ],
)
def test_each_view_draws(view, text):
    panel = MirnaPanel(show=view)
    assert "7 of 8 arrays pass; look at Fib_3" in panel.summary()
    assert text in render.to_svg(panel.view.get_spec())


@pytest.mark.parametrize("view", ["checks on each array", "RLE and components", "surfaces"])
def test_scanner_file_names_are_labelled_by_barcode(mirna_targets_path, tmp_path, view):
    for slide, name in ((798, "A_1"), (799, "B_1")):
        copy = tmp_path / f"US45102955_251911812{slide}_S01_miRNA_107_Sep09_1_2.txt"
        copy.write_bytes(mirna_targets_path.with_name(f"{name}.txt").read_bytes())
    svg = render.to_svg(MirnaPanel(tmp_path, show=view).view.get_spec())
    assert ">251911812798_1_2<" in svg
    assert ">251911812799_1_2<" in svg


def test_arrays_without_groups_are_still_assessed(write_mirna_study):
    panel = MirnaPanel(write_mirna_study().with_name("A_1.txt"))
    assert "Nothing is tested" in panel.summary()
    assert panel.table()["verdict"].tolist() == ["pass"]


def test_the_panel_recovers_from_an_unavailable_method(write_mirna_study):
    panel = MirnaPanel(write_mirna_study(format_file=format_gene_view_file), method="rma")
    assert "RMA needs" in panel.error
    panel.controls["method"].value = "quantile"
    assert (panel.error, panel.result.method) == ("", "quantile")


def test_unavailable_measures_have_no_column(write_mirna_study):
    table = MirnaPanel(
        write_mirna_study(format_file=format_gene_view_file), show="checks on each array"
    ).table()
    assert "detected" in table
    assert "replicate_cv_percent" not in table


def test_in_a_browser(lab, data_directory):
    data = data_directory / "mirna/data"
    panel = lab.open_panel("from rnaqc_widgets import MirnaPanel; MirnaPanel()")
    with panel.wait_for_chart_change():
        panel.upload_files("Arrays", *(data / "derived__ddmicro_as_FE").iterdir())
    panel.wait_for_text("of 294 detected miRNAs")
    with panel.wait_for_chart_change():
        panel.set_slider("Detected on (%)", 50)
    panel.wait_for_text("of 320 detected miRNAs")
    with panel.wait_for_chart_change():
        panel.set_slider("Fold change", 2)
    panel.enter_text("Arrays", data / "NCIP__caarray/gene-expression.txt")
    panel.wait_for_text("an mRNA or other array")


@pytest.mark.parametrize("source_kind", ["table", "directory"])
def test_a_corrected_targets_table_is_read_again(write_mirna_study, source_kind):
    path = write_mirna_study()
    panel = MirnaPanel(path if source_kind == "table" else path.parent)
    path.write_text(path.read_text().replace("\tB\n", "\tdrug\n"))
    panel.controls["method"].value = "quantile"
    assert panel["contrast"] == "drug-A"


def test_every_view_draws_an_array_without_a_group(mirna_arrays):
    targets = mirna_arrays.targets.assign(group=mirna_arrays.groups.drop("A_1"))
    ungrouped = replace(mirna_arrays, targets=targets)
    panel = MirnaPanel(ungrouped)
    for view in panel.controls["show"].options:
        panel.controls["show"].value = view
        assert "<text" in render.to_svg(panel.view.get_spec()) and not panel.error
