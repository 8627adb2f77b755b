"""The ``--report`` option."""

import hashlib
import re
from pathlib import Path

import lxml.html
import pandas as pd

from rnaqc_cli.common import write_report
from rnaqc_core import integrity, snr, tables
from rnaqc_widgets import SnrPanel


def test_each_report_is_complete_and_self_contained(
    run_command, example_arguments, tmp_path, method_name
):
    result = run_command(method_name, *example_arguments[method_name], "--report", tmp_path)
    assert result.exit_code == 0, result.stderr
    file_names = {path.name for path in tmp_path.iterdir()}
    assert file_names >= {f"{method_name}.ipynb", "verdicts.tsv", f"rnaqc_{method_name}_mqc.tsv"}
    page = lxml.html.parse(tmp_path / f"{method_name}.html").getroot()
    assert not page.xpath("//script")
    assert all(source.startswith("data:") for source in page.xpath("//@src | //link/@href"))
    assert page.xpath("(//table | //img)[1]")[0].tag == "table"
    assert page.xpath("//img")
    assert "Methods" in page.xpath("//h2/text()")
    input_path = Path(example_arguments[method_name][0])
    assert hashlib.sha256(input_path.read_bytes()).hexdigest() in page.text_content()
    assert str(input_path.parent) not in page.text_content()


def test_sample_names_are_escaped_in_pages_charts_and_tables(run_command, tmp_path):
    names = ["<b>x</b>", "=A1", "#1", "$a$ **b**", "<script>"]
    values = snr.example("bladder").values.iloc[:900, :5].set_axis(names, axis="columns")
    values.to_csv(tmp_path / "study.csv")
    result = run_command("snr", tmp_path / "study.csv", "--samples", "--report", tmp_path)
    assert "\n'=A1\t" in result.stdout
    page = lxml.html.parse(tmp_path / "snr.html").getroot()
    assert set(names) <= set(page.xpath("//td/text()"))
    assert not page.xpath("//script | //td/b")
    assert sorted(tables.read_table(tmp_path / "verdicts.tsv")["sample"]) == sorted(names)
    assert len(pd.read_csv(tmp_path / "rnaqc_snr_mqc.tsv", sep="\t", comment="#")) == 5
    assert not re.search("<(b|script)>", (tmp_path / "samples.svg").read_text())


def test_notes_follow_the_verdicts_and_omit_directories(run_command, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("sample,rin,colour\na,9,red\nb,3,blue\n")
    assert run_command("study", sheet, "--report", tmp_path / "out").exit_code == 0
    text = lxml.html.parse(tmp_path / "out/study.html").getroot().text_content()
    assert text.index("drop or re-extract") < text.index("Note: sheet.csv: columns not used")
    assert str(tmp_path) not in text


def test_a_panels_export_equals_the_report_from_its_parameters(example_arguments, tmp_path):
    panel = SnrPanel(example_arguments["snr"][0])
    panel.controls["max_noise"].value = 0.5
    panel.export(tmp_path / "panel")
    write_report("snr", panel.parameters, tmp_path / "report")
    assert (tmp_path / "panel/snr.tsv").read_text() == (
        tmp_path / "report/verdicts.tsv"
    ).read_text()
    assert (tmp_path / "panel/snr.pdf").read_bytes().startswith(b"%PDF")
    svg_texts = [(tmp_path / name).read_text() for name in ("panel/snr.svg", "report/samples.svg")]
    assert svg_texts[0].count("#d55e00") == svg_texts[1].count("#d55e00") > 40


def test_a_report_directory_with_braces_inside_the_input_is_not_read_as_input(
    run_command, tmp_path
):
    integrity.write_chip(integrity.simulate_chip([0.1]), tmp_path / "chip.xml")
    first_result = run_command("integrity", tmp_path, "--report", tmp_path / "{run} {0}")
    assert first_result.exit_code == 0, first_result.stderr
    checksums = pd.read_csv(tmp_path / "{run} {0}/provenance.tsv", sep="\t").query(
        "kind == 'SHA-256'"
    )
    assert checksums["name"].tolist() == ["chip.xml"]
    second_result = run_command("integrity", tmp_path)
    assert (second_result.stdout, second_result.stderr) == (first_result.stdout, "")
