"""``rnaqc check``: test the installation."""

import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from rnaqc_cli.common import sanitize_message
from rnaqc_core.errors import RnaqcError

_REQUEST_TIMEOUT_SECONDS = 120
_MAX_ERROR_LENGTH = 600
# Voila's page contains this MIME type only if the notebook has displayed a widget.
_WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


@click.command()
def command() -> None:
    """Test that this installation works.

    This runs each method on example files, executes one paper's notebook, and starts JupyterLab
    and the app. It needs no network. If any step fails, the exit status is 1.
    """
    from rnaqc_cli.servers import ROOT_OPTIONS
    from rnaqc_core import study

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        directory = Path(temporary_directory)
        steps: dict[str, Callable[[], None]] = {
            name: partial(_check_command, name, *arguments)
            for name, arguments in study.write_examples(directory).items()
        }
        steps["reproduce"] = partial(
            _check_command, "reproduce", "validation", "--out", str(directory)
        )
        steps["lab"] = partial(
            _check_server, ["lab", *ROOT_OPTIONS], directory, "/lab", "jupyterlab"
        )
        steps["app"] = partial(_check_server, ["app"], directory, "/", _WIDGET_MIME_TYPE)
        failed_names = []
        for name, step in steps.items():
            try:
                step()
                click.echo(f"ok      rnaqc {name}")
            except (RnaqcError, OSError) as error:
                click.echo(f"FAILED  rnaqc {name}: {sanitize_message(error)}")
                failed_names.append(name)
    if failed_names:
        raise RnaqcError(f"this installation cannot run {', '.join(failed_names)}")


def _check_command(*arguments: str) -> None:
    """Run ``rnaqc`` in a subprocess, and raise RnaqcError if it fails or prints nothing."""
    from rnaqc_cli.servers import RNAQC_COMMAND

    process = subprocess.run([*RNAQC_COMMAND, *arguments], capture_output=True, check=False)
    if process.returncode or not process.stdout:
        raise RnaqcError(process.stderr.decode(errors="replace")[-_MAX_ERROR_LENGTH:])


def _check_server(arguments: list[str], directory: Path, url_path: str, marker: str) -> None:
    """Start a server, and raise RnaqcError unless its page at `url_path` contains `marker`."""
    import urllib.request

    from rnaqc_cli.servers import start_server

    # Loopback requests must bypass any configured proxy.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with (
        start_server(arguments, directory) as (address, token),
        opener.open(
            f"{address}{url_path}?token={token}", timeout=_REQUEST_TIMEOUT_SECONDS
        ) as response,
    ):
        if marker.encode() not in response.read():
            raise RnaqcError(f"the page at {url_path} is incomplete: it does not contain {marker}")
