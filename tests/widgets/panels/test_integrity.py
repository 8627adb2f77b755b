from rnaqc_widgets import IntegrityPanel, charts, render
from tests.fixtures import integrity_exports


def test_results_without_traces_can_be_displayed(degradation_chip, tmp_path):
    path = integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path).rename(
        tmp_path / "results.csv"
    )
    panel = IntegrityPanel(path)
    assert "vendor RIN (2)" in panel.summary()
    panel.export(tmp_path / "out")
    for plot in (
        charts.integrity.gel,
        charts.integrity.electropherograms,
        charts.integrity.estimates,
    ):
        assert render.to_svg(plot(panel.result).to_dict()).startswith("<svg")


def test_changing_a_threshold_does_not_rescore():
    panel = IntegrityPanel()
    lanes, spec = panel.result.lanes, panel.view.spec
    panel.controls["min_rin"].value = 2
    assert (panel.result.lanes is lanes, panel.view.spec is spec) == (True, True)
    assert panel.summary().startswith("11 of 12")
    assert (panel.parameters["files"], panel.parameters["min_rin"]) == ([], 2)


def test_the_panel_in_a_browser(lab, instrument_directory, tmp_path):
    panel = lab.open_panel("from rnaqc_widgets import IntegrityPanel; IntegrityPanel()")
    panel.upload_files("Chips", next(instrument_directory.glob("*/Demo Eukaryote Total RNA Nano*")))
    panel.wait_for_text("12 of 12 lanes pass")
    panel.wait_for_text("1: Human Lymph")
    with panel.wait_for_chart_change():
        panel.set_slider("Minimum RIN", 9.5)
    panel.wait_for_text("4 of 12 lanes pass")
    panel.chart.locator("[aria-label*='2: Rat heart'][aria-roledescription='rect mark']").nth(
        60
    ).click(force=True)
    panel.chart.locator(".role-title-text", has_text="2: Rat heart").wait_for()
    (tmp_path / "bad.xad").write_text("<")
    panel.enter_text("Chips", tmp_path / "bad.xad")
    panel.wait_for_text("bad.xad: the XML is truncated")
