from dataclasses import replace

import pytest

from rnaqc_core import strand
from rnaqc_widgets import StrandPanel


def test_the_cutoff_changes_calls_and_rates_without_scoring_again(monkeypatch):
    panel = StrandPanel()
    monkeypatch.setattr(strand, "score", pytest.fail)
    call_counts, undecided_rates = [], []
    for cutoff in (0.0, 0.95):
        panel.controls["cutoff"].value = cutoff
        call_counts.append((panel.table()["strand"] != ".").sum())
        undecided_rates.append(panel.get_live_values()["point"]["undecided"].item())
    assert not panel.error
    assert call_counts[0] > call_counts[1]
    assert undecided_rates[0] < 0.01 < undecided_rates[1]
    assert panel.parameters["cutoff"] == 0.95


def test_a_screen_lists_its_top_windows_and_folds_the_selected_one(tmp_path):
    strand.write(strand.simulate_screen(3), tmp_path / "screen.maf")
    panel = StrandPanel(tmp_path / "screen.maf", windows=True, model="fast")
    listed_rows = panel.get_live_values()["own"]
    assert (len(panel.table()), len(listed_rows)) == (39, 16)
    panel.view.selection = {"row": [int(listed_rows["row"].iloc[-1])]}
    assert f"Consensus structures of {listed_rows['id'].iloc[-1]}" in panel.view.spec


def test_a_file_with_nothing_to_score_still_shows_the_benchmark(write_alignment_file, tmp_path):
    panel = StrandPanel(write_alignment_file(">alone\nACGU\n"))
    assert "1 not scored" in panel.summary()
    panel.export(tmp_path / "out")
    assert "Calls by class" in (tmp_path / "out" / "strand.svg").read_text()


def test_in_jupyterlab(lab, strand_input_directory, write_alignment_file):
    panel = lab.open_panel("from rnaqc_widgets import StrandPanel; StrandPanel()")
    with panel.wait_for_chart_change():
        panel.set_slider("Cutoff c", 0.9)
    panel.wait_for_text("c = 0.90")
    panel.chart.locator("path[aria-label*='id: snR75_sense']").last.click()
    panel.wait_for_text("Consensus structures of snR75_sense")

    html_named_path = write_alignment_file(
        (strand_input_directory / "rnaz_tRNA.aln").read_bytes(), "<b>x.aln"
    )
    panel.upload_files("Alignments", strand_input_directory / "rnaz_miRNA.maf", html_named_path)
    panel.wait_for_text("Of 2 in the input")
    panel.select_option("Structures of", "<b>x")
    panel.wait_for_text("Consensus structures of <b>x")
    panel.enter_text("Alignments", strand_input_directory / "protein_probcons.aln")
    panel.wait_for_text("looks like protein")


def test_the_summary_states_when_the_rates_are_not_those_of_the_model(tmp_path):
    replace(strand.load_model("fast"), min_structured=0.3).save(tmp_path / "model.npz")
    assert "not yours" in StrandPanel(model=tmp_path / "model.npz").summary()
    assert "not yours" not in StrandPanel(model="fast").summary()
