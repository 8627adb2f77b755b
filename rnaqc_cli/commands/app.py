"""``rnaqc app``: the panels as one web page."""

import os
from pathlib import Path

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[VOILA OPTIONS]...", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Open all the panels in the browser, as one page that shows no code.

    The page can read your files, so it is served only on 127.0.0.1 and requires a token. Options
    such as --port=8870 and --no-browser are passed to Voila.
    """
    from rnaqc_cli import runner

    os.environ.update(JUPYTER_PREFER_ENV_PATH="1", RNAQC_FOLDER=str(Path.cwd()))
    from voila.app import Voila

    notebook = str(runner.NOTEBOOKS / "app.ipynb")
    settings = [
        "--Voila.ip=127.0.0.1",
        "--token",
        f"--KernelManager.transport={runner.TRANSPORT}",
        f"--Voila.connection_dir_root={runner.SOCKET_ROOT}",
    ]
    Voila.launch_instance([notebook, *settings, *arguments])
