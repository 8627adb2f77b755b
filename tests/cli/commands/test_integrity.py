from rnaqc_cli.commands import integrity as command
from rnaqc_core import integrity
from tests.fixtures import integrity_exports

REQUIRED_COLUMNS = "file well sample rin vendor_rin ratio_28s_18s dv200 concentration verdict note"


def test_the_command_prints_one_row_per_lane(run_command, degradation_chip, tmp_path):
    table = run_command(
        "integrity",
        integrity_exports.write_xad(degradation_chip, tmp_path / "chip.xad"),
        "--min-rin",
        6,
    ).table()
    assert set(REQUIRED_COLUMNS.split()) <= set(table)
    assert table["verdict"].tolist() == ["pass", "pass", "fail"]


def test_the_command_defaults_equal_the_core_defaults():
    defaults = {option.name: option.default for option in command.command.params}
    assert (defaults["min_rin"], defaults["min_dv200"]) == (integrity.MIN_RIN, integrity.MIN_DV200)
    assert command.SAMPLE_TYPES == integrity.SAMPLE_TYPES


def test_an_unreadable_file_fails_the_command_only_if_it_is_the_sole_input(
    run_command, degradation_chip, tmp_path
):
    (tmp_path / "bad.xml").write_text("<Chipset>")
    single_result = run_command("integrity", tmp_path / "bad.xml")
    assert (single_result.exit_code, single_result.stdout) == (1, "")
    assert "bad.xml: the XML is truncated" in single_result.stderr
    integrity.write_chip(degradation_chip, tmp_path / "good.xml")
    directory_result = run_command("integrity", tmp_path)
    assert directory_result.exit_code == 0
    assert "bad.xml" in directory_result.stderr
    assert directory_result.table()["verdict"].tolist() == ["not scored", "pass", "fail", "fail"]


def test_a_report_escapes_sample_names_and_omits_personal_data(run_command, tmp_path):
    directory = tmp_path / "operator7"
    directory.mkdir()
    chip = integrity.simulate_chip({"<b>x</b>": 0.1, "=A1": 0.7})
    integrity.write_chip(chip, directory / "chip.xml")
    integrity_exports.write_tapestation(integrity.simulate_chip([0.2]), directory)
    (directory / "bad.xad").write_text("<")
    result = run_command("integrity", *sorted(directory.iterdir()), "--report", tmp_path / "out")
    assert "\t'=A1\t" in result.stdout
    page = (tmp_path / "out/integrity.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x" in page
    assert "<b>x" not in page
    assert "vendor RINe" in page
    for text in [page, *(path.read_text("utf-8") for path in (tmp_path / "out").glob("*.tsv"))]:
        assert not any(word in text for word in ("operator7", "BENCH-PC"))
