"""Run ``rnaqc lab`` or ``rnaqc app`` temporarily, for ``rnaqc check``, tests and benchmarks."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rnaqc_cli.runner import SOCKET_ROOT
from rnaqc_core.errors import RnaqcError

#: The command line that runs ``rnaqc`` with the current interpreter.
RNAQC_COMMAND = (sys.executable, "-m", "rnaqc_cli")
#: The options that JupyterLab requires if the current user is root.
ROOT_OPTIONS = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
_START_TIMEOUT_SECONDS = 120


@contextmanager
def start_server(arguments: Sequence[str], directory: Path) -> Iterator[tuple[str, str]]:
    """Run a server on a free loopback port for the duration of a ``with`` block.

    Parameters
    ----------
    arguments
        The subcommand, ``lab`` or ``app``, followed by its arguments.
    directory
        The server's working directory, which also receives its log and its configuration.

    Yields
    ------
    tuple of str
        The server's base URL and its access token.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    runtime_directory = tempfile.TemporaryDirectory(dir=SOCKET_ROOT, ignore_cleanup_errors=True)
    environment = {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(directory / ".jupyter"),
        "JUPYTER_RUNTIME_DIR": runtime_directory.name,
    }
    command = [*RNAQC_COMMAND, *arguments, "--no-browser", f"--port={port}"]
    log_path = directory / "server.log"
    with (
        runtime_directory,
        log_path.open("w") as log_file,
        subprocess.Popen(
            command, cwd=directory, env=os.environ | environment, stdout=log_file, stderr=log_file
        ) as server,
    ):
        try:
            deadline = time.monotonic() + _START_TIMEOUT_SECONDS
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RnaqcError(f"the server did not start: {log_path.read_text()[-600:]}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
