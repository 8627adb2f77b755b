"""Settings for the whole suite, the notebooks included."""

import os

import pytest

pytest_plugins = [
    f"tests.fixtures.{method}"
    for method in ("integrity", "mirna", "snr", "strand", "study", "validation")
]

# Charts and HTML hold unrounded numbers. Each notebook prints its key figures, and those and
# every table's text are compared exactly.
_NOT_COMPARED = (
    "application/vnd.vegalite.v5+json",
    "application/vnd.jupyter.widget-view+json",
    "text/html",
)


def pytest_collectstart(collector):
    """Exclude the outputs in `_NOT_COMPARED` from nbval's comparison."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += _NOT_COMPARED


def pytest_sessionfinish(session):
    """Fail on any skipped test in CI, where everything that a test needs is installed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("RNAQC_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("RNAQC_NO_SKIPS is set, and tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_make_parametrize_id(val, argname):
    """Omit bytes from test ids: gzip data holds a timestamp, and xdist needs stable ids."""
    return argname if isinstance(val, bytes) else None
