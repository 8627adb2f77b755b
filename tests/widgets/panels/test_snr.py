import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import RnaqcError
from rnaqc_widgets import SnrPanel


def test_thresholds_never_recompute(bladder_file, monkeypatch):
    panel = SnrPanel(bladder_file)
    monkeypatch.setattr(panel, "compute_results", None)
    chart, initial_count = panel.view.spec, panel.table()["flagged"].sum()
    panel.controls["max_noise"].value = 0
    assert not panel.error
    assert panel.table()["flagged"].sum() > initial_count
    assert panel.view.spec == chart


def test_panel_in_jupyterlab(lab, bladder_file):
    panel = lab.open_panel("from rnaqc_widgets import SnrPanel\nSnrPanel()")
    panel.wait_for_text("128 samples")
    panel.upload_files("Study", bladder_file)
    panel.wait_for_text("study: 24 samples")
    with panel.wait_for_chart_change():
        panel.set_slider("Flag noise above", 0)
    flagged_count = snr.assess(bladder_file).flag(max_noise=0)["flagged"].sum()
    assert 8 <= flagged_count <= 16  # about half are noisier than the middle sample
    panel.wait_for_text(f"{flagged_count} of 24 samples flagged")

    panel.chart.locator(".mark-symbol.role-mark path").first.click(force=True)
    panel.page.wait_for_function("document.querySelectorAll('[opacity=\"0.85\"]').length >= 4")
    panel.chart.locator('.mark-rect.role-mark path[opacity="0.12"]').first.wait_for()

    with panel.page.expect_download() as download:
        panel.page.get_by_text("Save table (TSV)").click()
    assert pd.read_csv(download.value.path(), sep="\t")["flagged"].sum() == flagged_count
    panel.enter_text("Study", "absent.csv")
    panel.wait_for_text("absent.csv: no such file")
    assert not panel.chart.is_visible()


def test_a_study_without_a_path_gives_no_parameters(bladder_file):
    panel = SnrPanel(snr.read(bladder_file))
    with pytest.raises(RnaqcError, match="must name input files"):
        _ = panel.parameters
    panel.controls["study"].value = bladder_file
    assert panel.parameters["study"] == str(bladder_file)
