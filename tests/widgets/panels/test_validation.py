import numpy as np
import pandas as pd
import pytest

from rnaqc_cli import runner
from rnaqc_core import validation
from rnaqc_core.errors import RnaqcError
from rnaqc_widgets import ValidationPanel
from scripts.build_validation_maqc import load_maqc_tables


@pytest.fixture
def panel(validation_paths):
    return ValidationPanel(**validation_paths, reference_genes="Reference", success="amplitude")


@pytest.mark.parametrize(
    ("name", "value"), [("threshold", 1), ("bins", 4), ("min_fold", 2.5), ("picks", 5)]
)
def test_each_slider_repaints_without_measuring_again(panel, name, value):
    measurements, spec, live_values = panel.measurements, panel.view.spec, panel.view.live_values
    panel.controls[name].value = value
    assert not panel.error
    assert panel.measurements is measurements
    assert panel.view.spec == spec
    assert panel.view.live_values != live_values
    expected = validation.rank(measurements, success="amplitude", **{name: value})
    pd.testing.assert_frame_equal(panel.table(), expected.table)
    assert panel.summary().startswith(expected.summary())


def test_parameters_are_those_of_the_notebook(panel, validation_measurements):
    notebook = runner.NOTEBOOKS / "analyses/validation.ipynb"
    assert set(panel.parameters) == set(runner.read_default_parameters(notebook))
    with pytest.raises(RnaqcError, match="must name input files"):
        _ = ValidationPanel(data=validation_measurements).parameters


def test_one_file_alone_is_never_mixed_with_the_example(validation_paths):
    assert "still missing: qpcr, design" in ValidationPanel(validation_paths["expression"]).error


def test_the_panel_works_in_jupyterlab(lab, data_directory, tmp_path):
    maqc = data_directory / "validation/data/maqc"
    (-np.log2(load_maqc_tables("illumina")["qpcr"][:40])).to_csv(tmp_path / "delta_cq.csv")
    panel = lab.open_panel("from rnaqc_widgets import ValidationPanel; ValidationPanel()")
    panel.wait_for_text("Simulated study")
    with panel.wait_for_chart_change():
        panel.set_slider("Bayes factor", 25)
    panel.page.get_by_text("More inputs").click()
    panel.enter_text("Annotation", maqc / "array_features.tsv.gz")
    panel.enter_text("Expression", maqc / "illumina_log2_site1_all.tsv.gz")
    panel.upload_files("qPCR", tmp_path / "delta_cq.csv")
    panel.enter_text("Design", maqc / "design.tsv")
    panel.wait_for_text("B vs A")
    with panel.wait_for_chart_change():
        panel.set_slider("Picks", 20)
    (tmp_path / "setup.csv").write_text("Well,Sample,Target\nA1,s1,MYC\n")
    panel.upload_files("qPCR", tmp_path / "setup.csv")
    panel.wait_for_text("no column of Cq values")


def test_no_picks_and_no_edges_still_draw(tmp_path):
    panel = ValidationPanel(data=validation.load_maqc(), threshold=1e300)
    assert "Edges in the network: 0" in panel.summary()
    assert panel.table().empty
    panel.export(tmp_path)
    assert "qpcr_mean_signal" in (tmp_path / "validation.svg").read_text()


@pytest.mark.parametrize(("name", "value"), [("threshold", 1), ("bins", 4), ("picks", 5)])
def test_a_slider_that_the_model_ignores_keeps_its_results(panel, name, value):
    before = panel.ranking
    panel.controls[name].value = value
    assert panel.ranking.table is before.table
    assert panel.ranking.tested is before.tested
