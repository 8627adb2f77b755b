from rnaqc_core import integrity
from rnaqc_widgets import charts


def test_lane_labels_are_unique_short_and_never_empty():
    result = integrity.score(integrity.simulate_chip({"": 0.1, "x" * 50: 0.1}))
    assert charts.integrity.label_lanes(result) == ["1: (no name)", "2: " + "x" * 40]


def test_the_subtitle_names_the_well_only_for_a_lane_from_a_file(degradation_chip, tmp_path):
    integrity.write_chip(degradation_chip, tmp_path / "chip.xml")
    file_title, memory_title = (
        str(charts.integrity.electropherogram(integrity.score(source)).to_dict()["title"])
        for source in (tmp_path / "chip.xml", degradation_chip)
    )
    assert "well 1 of chip.xml" in file_title
    assert "well" not in memory_title
