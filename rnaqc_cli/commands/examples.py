"""``rnaqc examples``: write example input for each command."""

import shlex
from pathlib import Path

import click

from rnaqc_core.errors import InputError


@click.command()
@click.argument(
    "output_directory", metavar="[DIR]", type=click.Path(path_type=Path), default="rnaqc-examples"
)
def command(output_directory: Path) -> None:
    """Write example input for every method into a new DIR, and print the commands to try."""
    from rnaqc_core import study

    if output_directory.is_dir() and any(output_directory.iterdir()):
        raise InputError(f"{output_directory}: is not empty; name a new or empty directory")
    for name, arguments in study.write_examples(output_directory).items():
        click.echo(shlex.join(["rnaqc", name, *arguments]))
