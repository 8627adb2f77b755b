"""``rnaqc lab``: JupyterLab on a working copy of the notebooks."""

import os
from pathlib import Path

import click

from rnaqc_core.errors import format_items, warn


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[DIR] [JUPYTER OPTIONS]...", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Open JupyterLab on start.ipynb, in a working copy of the notebooks.

    The notebooks are copied into DIR, which is ./rnaqc-notebooks by default. A notebook that you
    have changed is never overwritten. To restore the original, rename or delete your copy. Options
    such as --port=8890 and --no-browser are passed to JupyterLab.
    """
    from rnaqc_cli import runner, workspace

    has_directory = bool(arguments) and not arguments[0].startswith("-")
    directory = Path(arguments[0] if has_directory else "rnaqc-notebooks").expanduser().absolute()
    if modified_names := workspace.copy_notebooks(runner.NOTEBOOKS, directory):
        warn(f"did not update the notebooks that you have modified: {format_items(modified_names)}")
    # Prefer this environment's python3 kernel to one in the user's home directory.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # The shipped configuration disables JupyterLab's requests for news and updates.
    config_paths = [
        str(Path(runner.__file__).with_name("jupyter")),
        os.getenv("JUPYTER_CONFIG_PATH"),
    ]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config_paths))
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={directory}",
            "--LabApp.default_url=/lab/tree/start.ipynb",
            "--LabApp.extension_manager=readonly",
            *arguments[int(has_directory) :],
        ]
    )
