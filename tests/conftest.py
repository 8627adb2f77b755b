import functools
import http.server
import io
import os
import threading
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from benchmarks import browser
from rnaqc_cli.main import main
from rnaqc_core import study

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_directory():
    """Return the directory of real data and R's outputs."""
    if not os.environ.get("RNAQC_DATA"):
        pytest.skip("needs the real data: set RNAQC_DATA (see docs/data.md)")
    return Path(os.environ["RNAQC_DATA"])


@pytest.fixture(scope="session")
def corrupt_bytes():
    """Return a strategy that truncates a file's bytes, or replaces or removes a range of them."""

    @st.composite
    def draw_corrupted(draw, data):
        start = draw(st.integers(0, len(data)))
        end = draw(st.just(len(data)) | st.integers(start, min(start + 20, len(data))))
        patch = draw(st.binary(max_size=4) | st.text('\t\n,;"-.0<>', max_size=4).map(str.encode))
        return data[:start] + patch + data[end:]

    return draw_corrupted


@pytest.fixture
def run_command():
    """Run `rnaqc` in this process. The result has exit_code, stdout, stderr and table()."""

    def invoke_command(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        result.table = lambda **options: pd.read_csv(
            io.StringIO(result.stdout), sep="\t", **options
        )
        return result

    return invoke_command


@pytest.fixture(scope="session")
def chromium():
    if browser.CHROMIUM is None:
        pytest.skip("needs a browser: put chromium on PATH")
    with browser.launch_chromium() as instance:
        yield instance


@pytest.fixture(scope="session")
def _lab(chromium, tmp_path_factory):
    with browser.start_jupyter_lab(chromium, tmp_path_factory.mktemp("lab")) as instance:
        yield instance


@pytest.fixture
def lab(_lab):
    """Yield JupyterLab in Chromium; `lab.open_panel(code)` returns a `PanelPage`."""
    yield _lab
    _lab.close_notebook()


@pytest.fixture
def geo_server(tmp_path, monkeypatch):
    """Yield a directory that a loopback server serves in place of GEO, with an empty cache."""

    class QuietHandler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    root = tmp_path / "geo-server"
    root.mkdir()
    handler = functools.partial(QuietHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("RNAQC_GEO_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("RNAQC_CACHE", str(tmp_path / "cache"))
        yield root
        server.shutdown()


@pytest.fixture(scope="session")
def example_arguments(tmp_path_factory):
    """Return each command's arguments for the example files."""
    return study.write_examples(tmp_path_factory.mktemp("examples"))
