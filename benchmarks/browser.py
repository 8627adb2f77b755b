"""Drive panels in real JupyterLab and Chromium, for the browser tests and the benchmarks."""

import json
import secrets
import shutil
import statistics
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from rnaqc_cli.runner import TRANSPORT
from rnaqc_cli.servers import ROOT_OPTIONS, start_server

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TIMEOUT_MS = 90_000

_REPAINT_TIMER_SCRIPT = """([slider, chart, value]) => new Promise((resolve, reject) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
  }).observe(chart, {subtree: true, childList: true, attributes: true, characterData: true});
  slider.noUiSlider.set(value);
  setTimeout(() => reject(new Error("the chart did not change")), 30000);
})"""


class PanelPage:
    """A browser page that displays a panel, whose controls are located by their labels."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.chart = page.locator(".rnaqc-chart:visible").first
        self.message = page.locator(".rnaqc-message:visible").first
        self.table = page.locator(".widget-html .rnaqc-table:visible").first

    def wait_for_chart(self) -> None:
        """Wait until the chart is rendered; raise RuntimeError if an exception appears instead."""
        error_output = self.page.locator(
            ".jp-RenderedText:has-text('Traceback'), .rnaqc-unexpected-error, .rnaqc-chart-error"
        )
        self.chart.locator("svg").or_(error_output).first.wait_for()
        if error_output.count():
            raise RuntimeError(error_output.first.inner_text()[-2000:])

    def get_control(self, label: str) -> Locator:
        """Return the visible control with `label`."""
        caption = self.page.get_by_text(label, exact=True)
        return self.page.locator(".widget-inline-hbox:visible").filter(has=caption).first

    def set_slider(self, label: str, value: float) -> None:
        """Type a value into a slider's readout."""
        readout = self.get_control(label).locator(".widget-readout")
        readout.fill(str(value))
        readout.press("Enter")

    def select_option(self, label: str, option: str) -> None:
        """Select `option` in a dropdown menu."""
        self.get_control(label).locator("select").select_option(label=option)

    def enter_text(self, label: str, text: object) -> None:
        """Type `text` into a text box, and press Enter."""
        text_box = self.get_control(label).locator("input")
        text_box.fill(str(text))
        text_box.press("Enter")

    def upload_files(self, label: str, *paths: Path) -> None:
        """Upload `paths` with the button of a file input."""
        self.get_control(label).locator("..").locator("input[type=file]").set_input_files(paths)

    def wait_for_text(self, text: str) -> None:
        """Wait until `text` appears in the panel's summary, table, message or chart."""
        containers = self.page.locator(".widget-html:visible, .rnaqc-chart:visible")
        expect(containers.filter(has_text=text).first).to_be_visible(timeout=TIMEOUT_MS)

    @contextmanager
    def wait_for_chart_change(self) -> Iterator[None]:
        """Wait, on leaving the ``with`` block, until the chart differs from that on entry."""
        previous_html = self.chart.inner_html()
        yield
        self.page.wait_for_function(
            "([chart, html]) => chart.querySelector('svg') && chart.innerHTML !== html",
            arg=[self.chart.element_handle(), previous_html],
        )

    def measure_repaint(self, label: str, values: Sequence[float]) -> float:
        """Return the median seconds from setting a slider to the chart's next painted frame."""
        slider = self.get_control(label).locator(".noUi-target").element_handle()
        durations = []
        for value in values:
            self.page.wait_for_timeout(500)
            chart = self.chart.element_handle()
            durations.append(self.page.evaluate(_REPAINT_TIMER_SCRIPT, [slider, chart, value]))
        return float(statistics.median(durations))

    def save_screenshot(self, path: Path | str) -> None:
        """Save a screenshot of the panel."""
        self.page.locator(".widget-vbox:visible").first.screenshot(path=path)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Launch the system's Chromium in headless mode."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def open_offline_page(browser: Browser) -> Page:
    """Open a page that blocks all requests except those to 127.0.0.1 and local files."""
    page = browser.new_page(viewport={"width": 1200, "height": 1700})
    page.set_default_timeout(TIMEOUT_MS)
    page.route(
        lambda url: not url.startswith(("http://127.0.0.1:", "file:")), lambda route: route.abort()
    )
    return page


class Lab:
    """A running ``rnaqc lab`` with one notebook open at a time."""

    def __init__(self, browser: Browser, address: str, token: str, directory: Path) -> None:
        self.browser, self.directory = browser, directory
        self._address, self._token = address, token
        self._page: Page | None = None

    def open_panel(self, code: str) -> PanelPage:
        """Run `code`, whose last expression is a panel, as the only cell of a new notebook."""
        name = f"panel-{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cell = nbformat.v4.new_code_cell(code)
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell], metadata=kernel), self.directory / name
        )
        panel = PanelPage(self.run_notebook(name))
        panel.wait_for_chart()
        return panel

    def run_notebook(self, name: str) -> Page:
        """Open a notebook of the working copy, and start running all its cells."""
        self.close_notebook()
        page = self._page = open_offline_page(self.browser)
        workspace = secrets.token_hex(4)
        page.goto(f"{self._address}/lab/workspaces/{workspace}/tree/{name}?token={self._token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        return page

    def close_notebook(self) -> None:
        """Close the open notebook, and shut down its kernel."""
        if self._page is not None:
            self._page.close()
            self._page = None
            for session in json.loads(self._call_api("GET", "sessions")):
                self._call_api("DELETE", f"sessions/{session['id']}")

    def _call_api(self, method: str, path: str) -> bytes:
        url = f"{self._address}/api/{path}?token={self._token}"
        with urllib.request.urlopen(urllib.request.Request(url, method=method)) as response:
            return bytes(response.read())


@contextmanager
def start_jupyter_lab(browser: Browser, directory: Path) -> Iterator[Lab]:
    """Start ``rnaqc lab`` in `directory`."""
    options = ["--expose-app-in-browser", f"--KernelManager.transport={TRANSPORT}", *ROOT_OPTIONS]
    with start_server(["lab", str(directory), *options], directory) as (address, token):
        yield Lab(browser, address, token, directory)
