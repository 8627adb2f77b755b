import pytest

from rnaqc_core.errors import RnaqcError
from rnaqc_widgets import SnrPanel
from rnaqc_widgets.panels.base import UNEXPECTED_ERROR_CLASS


def test_download_buttons_do_nothing_after_a_failed_load(example_arguments, tmp_path, monkeypatch):
    panel, downloads = SnrPanel(example_arguments["snr"][0]), []
    monkeypatch.setattr(panel.view, "send_download", lambda name, _: downloads.append(name))
    buttons = panel._results_box.children[-1].children
    buttons[0].click()
    panel.controls["study"].value = tmp_path / "absent.tsv"
    for button in buttons:
        button.click()
    panel.controls["max_noise"].value = 2
    assert downloads == ["snr.tsv"]
    assert "no such file" in panel.error
    assert panel._results_box.layout.display == "none"
    for method in (panel.table, panel.summary):
        with pytest.raises(RnaqcError, match="no such file"):
            method()


def test_an_export_does_not_overwrite_the_users_file(example_arguments, tmp_path):
    (tmp_path / "snr.tsv").write_text("user content")
    with pytest.raises(RnaqcError, match=r"would overwrite snr\.tsv"):
        SnrPanel(example_arguments["snr"][0]).export(tmp_path)
    assert (tmp_path / "snr.tsv").read_text() == "user content"


def test_only_an_unexpected_error_sets_its_css_class(example_arguments, tmp_path, monkeypatch):
    panel = SnrPanel(example_arguments["snr"][0])
    with monkeypatch.context() as patch:
        patch.setattr(panel, "build_chart", lambda: 1 / 0)
        panel.redraw_chart()
    assert panel.error == "Unexpected ZeroDivisionError: division by zero"
    assert UNEXPECTED_ERROR_CLASS in panel._message_html._dom_classes

    panel.controls["study"].value = tmp_path / "absent.tsv"
    assert "no such file" in panel.error
    assert UNEXPECTED_ERROR_CLASS not in panel._message_html._dom_classes
