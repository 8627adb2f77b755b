import tempfile
from pathlib import Path

import nbformat
import pytest

from rnaqc_cli import runner
from rnaqc_core.errors import RnaqcError


def test_a_kernel_uses_private_socket_files_with_a_long_tmpdir(tmp_path, monkeypatch):
    (long_directory := tmp_path / ("x" * 120)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long_directory))
    with runner.Kernel() as kernel:
        client = kernel.blocking_client()
        client.wait_for_ready(timeout=60)
        client.stop_channels()
        socket_path = Path(f"{kernel.ip}-{kernel.shell_port}")
        assert socket_path.is_socket()
        assert socket_path.parent.stat().st_mode & 0o077 == 0
    assert not socket_path.parent.exists()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("raise errors.LimitError('too large')", "failing: too large"),
        ("raise ValueError('too large')", "failing: cell 1: ValueError: too large"),
    ],
)
def test_only_unexpected_errors_name_their_cell_and_class(tmp_path, source, expected):
    cell = nbformat.v4.new_code_cell(f"from rnaqc_core import errors\n{source}")
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path = tmp_path / "failing.ipynb"
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernelspec}), path
    )
    with pytest.raises(RnaqcError, match=f"^{expected}$"):
        runner.execute_notebook(path, tmp_path / "executed.ipynb", {}, runner.Kernel())
