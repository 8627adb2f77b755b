from pathlib import Path

from rnaqc_core import files
from rnaqc_widgets.panels.controls import FileInput


def test_an_upload_joins_its_chunks_and_sets_the_value():
    control = FileInput("Study")
    for message, buffers in [
        ({"start": ["study.csv"], "total": 4}, []),
        ({"index": 0}, [b"ab"]),
        ({"index": 0}, [b"cd"]),
        ({"end": True}, []),
    ]:
        control.upload._handle_upload_message(None, message, buffers)
    assert Path(control.value).name == "study.csv"
    assert Path(control.value).read_bytes() == b"abcd"


def test_an_upload_over_the_size_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    control = FileInput("Study")
    control.upload._handle_upload_message(None, {"start": ["study.csv"], "total": 2**20 + 1}, [])
    assert "limited to 1 MB, got 2 MB" in control.upload.error
    assert control.value == ""
