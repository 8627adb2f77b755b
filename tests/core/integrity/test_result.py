from dataclasses import replace

from rnaqc_core import integrity
from rnaqc_core.results import Result


def test_thresholds_change_verdicts_only(degradation_chip):
    result = integrity.score(degradation_chip)
    assert result.table["verdict"].tolist() == ["pass", "fail", "fail"]
    assert result.flag(min_rin=1).table["verdict"].tolist() == ["pass", "pass", "pass"]
    dv200_result = result.flag(min_rin=1, min_dv200=90)
    assert dv200_result.table["verdict"].tolist() == ["pass", "pass", "fail"]
    assert dv200_result.table["verdict_basis"][2].endswith("< 90")
    assert dv200_result.lanes is result.lanes
    assert result.flag(min_rin=result.table["rin"][1]).table["verdict"][1] == "pass"


def test_a_notebook_displays_the_summary_and_the_table(degradation_chip):
    result = integrity.score(degradation_chip)
    assert isinstance(result, Result)
    assert "1 of 3 lanes pass" in result._repr_html_()
    assert "shredded" in result._repr_html_()


def test_simulated_is_a_field_that_is_preserved_in_xml(degradation_chip, tmp_path):
    renamed_chip = replace(degradation_chip, assay="Eukaryote Total RNA Nano")
    integrity.write_chip(renamed_chip, tmp_path / "chip.xml")
    assert integrity.score(renamed_chip).simulated
    assert integrity.score(tmp_path / "chip.xml").simulated
    assert integrity.score(replace(degradation_chip, is_simulated=False)).simulated
    assert not integrity.score(replace(degradation_chip, assay="", is_simulated=False)).simulated


def test_the_inferred_sample_type_and_sizing_are_recorded():
    chip = integrity.simulate_chip([0.1], sample_type="plant")
    columns = ["sample_type", "sizing"]
    assert integrity.score(chip).lanes.loc[0, columns].tolist() == ["plant", "ladder"]
    overridden = integrity.score(replace(chip, ladder_lanes=()), sample_type="insect")
    assert overridden.lanes.loc[0, columns].tolist() == ["insect", "typical"]
