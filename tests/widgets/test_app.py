import json
import urllib.error
import urllib.request
from pathlib import Path

import numpy as np
import psutil
import pytest

from benchmarks import browser
from rnaqc_cli.servers import start_server
from rnaqc_core import snr
from scripts.build_validation_maqc import load_maqc_tables

# Tab title -> (slider label, a value that changes the chart).
SLIDERS = {
    "Integrity": ("Minimum RIN", 10),
    "Degradation": ("Damage", 0.9),
    "microRNA": ("Detected on (%)", 50),
    "Expression": ("Flag noise above", 0),
    "qPCR": ("Picks", 20),
    "Strand": ("Cutoff c", 0.9),
    "Study": ("Lowest RIN", 10),
}


@pytest.fixture(scope="module")
def real_files(data_directory, tmp_path_factory):
    """By tab title, the path for each input label, and the text expected after loading."""
    directory, maqc = tmp_path_factory.mktemp("real"), data_directory / "validation/data/maqc"
    chip = (
        data_directory
        / "integrity/data/jwfoley__bioanalyzeR/Demo Eukaryote Total RNA Nano Series II.xml.gz"
    )
    (-np.log2(load_maqc_tables("illumina")["qpcr"][:40])).to_csv(directory / "delta_cq.csv")
    (directory / "sheet.csv").write_text("sample,well\nfirst,1\nsecond,2\n")
    qpcr = {
        "Expression": maqc / "illumina_log2_site1_all.tsv.gz",
        "qPCR": directory / "delta_cq.csv",
        "Design": maqc / "design.tsv",
        "Annotation": maqc / "array_features.tsv.gz",
    }
    return {
        "Integrity": ({"Chips": chip}, "Demo Eukaryote"),
        "microRNA": (
            {"Arrays": data_directory / "mirna/data/derived__ddmicro_as_FE"},
            "of 294 detected",
        ),
        "Expression": (
            {"Study": data_directory / "snr/data/formats/GDS507.soft.gz"},
            "GDS507: 17 samples",
        ),
        "qPCR": (qpcr, "B vs A"),
        "Strand": (
            {"Alignments": data_directory / "strand/data/inputs/rnaz_tRNA.aln"},
            "Of 1 in the input",
        ),
        "Study": ({"Instrument files": chip, "Sample sheet": directory / "sheet.csv"}, "second"),
    }


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with start_server(["app"], tmp_path_factory.mktemp("app")) as (address, token):
        yield address, token


@pytest.fixture(scope="module")
def page(server, chromium):
    page = browser.open_offline_page(chromium)
    page.goto("{}/?token={}".format(*server))
    yield page
    page.close()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    panel = browser.PanelPage(page)
    panel.wait_for_chart()
    return panel


@pytest.mark.parametrize("tab", SLIDERS)
def test_each_panel_loads_a_file_updates_its_chart_and_reports_a_missing_file(
    page, real_files, tab
):
    panel = open_tab(page, tab)
    if tab == "qPCR":
        page.get_by_text("More inputs").click()
    inputs, expected_text = real_files.get(tab, ({}, "simulated"))
    for label, path in inputs.items():
        panel.enter_text(label, path)
    panel.wait_for_text(expected_text)
    with panel.wait_for_chart_change():
        panel.set_slider(*SLIDERS[tab])
    if inputs:
        panel.enter_text(next(iter(inputs)), "absent.txt")
        panel.wait_for_text("absent.txt: no such file")


def test_an_upload_of_over_100_mb_is_complete(page, tmp_path):
    with (tmp_path / "large.csv").open("w") as table:
        values = snr.example("bladder").values.iloc[:1100, :7]
        values.assign(description="x" * 100_000).to_csv(table)
    assert (tmp_path / "large.csv").stat().st_size > 105_000_000
    page.get_by_role("tab", name="Expression").click()
    panel = browser.PanelPage(page)
    panel.upload_files("Study", tmp_path / "large.csv")
    panel.wait_for_text("1,100 of 1,100 rows matched")


def test_the_apps_kernel_uses_ipc_transport(page):
    children = psutil.Process().children()
    app = next(
        child for child in children if child.status() != "zombie" and "app" in child.cmdline()
    )
    connection = Path(app.children()[0].cmdline()[-1])
    assert json.loads(connection.read_text())["transport"] == "ipc"


def test_the_app_requires_its_token(server):
    with pytest.raises(urllib.error.HTTPError) as error_info:
        urllib.request.urlopen(f"{server[0]}/api/kernels/none/restart", data=b"")
    assert error_info.value.code in (403, 404)
    with urllib.request.urlopen(server[0]) as response:
        assert "/login" in response.url


def test_charts_and_the_start_page_render_offline_in_jupyterlab(lab):
    page = lab.run_notebook("start.ipynb")
    browser.PanelPage(page).wait_for_chart()
    page = lab.run_notebook("analyses/snr.ipynb")
    page.locator(".jp-RenderedVegaCommon5 :is(canvas, svg)").first.wait_for()
    assert not page.locator(".jp-RenderedText:has-text('Error')").count()
