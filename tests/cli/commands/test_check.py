import os

import pytest

from rnaqc_cli.commands import check
from rnaqc_core.errors import RnaqcError


def test_a_failing_command_raises_its_error_output(tmp_path):
    with pytest.raises(RnaqcError, match=r"absent\.csv: no such file"):
        check._check_command("snr", str(tmp_path / "absent.csv"))


def test_the_app_passes_only_if_its_page_contains_a_widget(tmp_path, monkeypatch):
    check._check_server(["app"], tmp_path, "/", check._WIDGET_MIME_TYPE)

    # Voila still serves a page if a package that the panels import is broken.
    (tmp_path / "anywidget.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(RnaqcError, match="the page at / is incomplete"):
        check._check_server(["app"], tmp_path, "/", check._WIDGET_MIME_TYPE)
