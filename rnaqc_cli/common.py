"""The options and output functions that the commands share. Importing this loads no NumPy."""

import functools
import math
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rnaqc_core.errors import InputError, RnaqcError

if TYPE_CHECKING:
    import pandas as pd

#: A copy of ``rnaqc_core.expression.SCALES``, so that ``--help`` does not import NumPy.
SCALES = ("log", "log2", "log10", "ln", "linear", "counts")

#: The decorator that adds ``--report DIR``.
report_option = click.option(
    "--report",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also write an HTML report, with its notebook and tables, into DIR.",
)


class MethodCommand(click.Command):
    """A command that rejects NaN in numeric options, and accepts pipes as input files."""

    def invoke(self, ctx: click.Context) -> Any:
        """Validate the numeric parameters and copy piped input, then run the command."""
        for name, value in ctx.params.items():
            if isinstance(value, float) and math.isnan(value):
                option = next(param.opts[0] for param in self.params if param.name == name)
                raise InputError(f"{option} must be a number, got {value}")
        ctx.params = {name: _copy_pipes(value) for name, value in ctx.params.items()}
        return super().invoke(ctx)


def _copy_pipes(value: object) -> object:
    """Copy piped input to temporary files, which worker processes and reports can read too."""
    from rnaqc_core import files

    if isinstance(value, tuple):
        return tuple(map(_copy_pipes, value))
    return files.copy_pipe(value) if isinstance(value, str) else value


def add_parallel_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--jobs``, which is passed to `command`, and ``--scheduler``, which is applied here."""

    @click.option(
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="Use at most N processes. The default is one per core.",
    )
    @click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on the Dask cluster whose scheduler has this address.",
    )
    @functools.wraps(command)
    def run_on_cluster(*arguments: Any, scheduler: str | None, **options: Any) -> None:
        from rnaqc_core import parallel

        with parallel.cluster(scheduler):
            command(*arguments, **options)

    return run_on_cluster


def sanitize_message(message: object) -> str:
    """Replace line breaks and control codes, which an input file could inject, with spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(message)).strip()


def print_table(table: pd.DataFrame, *, header: bool = True, digits: int = 6) -> None:
    """Write a table to standard output as TSV, in UTF-8 regardless of the locale.

    Parameters
    ----------
    table
        The table. Its index is included if it has a name.
    header
        Whether to write the column names.
    digits
        The number of significant digits.
    """
    from rnaqc_core import tables

    try:
        sys.stdout.buffer.write(tables.format_table(table, header=header, digits=digits).encode())
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # click exits silently on a broken pipe
    except OSError as error:
        raise RnaqcError(f"cannot write the table: {error.strerror}") from error


def write_report(
    method: str, parameters: Mapping[str, object], output_directory: Path | None
) -> None:
    """Execute a method's analysis notebook, and write it with its HTML page and tables.

    Parameters
    ----------
    method
        The notebook's name in ``notebooks/analyses``.
    parameters
        The notebook's parameters. A value of None keeps the notebook's default.
    output_directory
        The value of ``--report``. If it is None, nothing is executed.
    """
    if output_directory is not None:
        from rnaqc_cli import runner

        overrides = {name: value for name, value in parameters.items() if value is not None}
        job = runner.Job(
            runner.NOTEBOOKS / "analyses" / f"{method}.ipynb", overrides, output_directory
        )
        for _, error in runner.run_jobs([job]):
            if error:
                raise error
        click.echo(f"Report: {output_directory / f'{method}.html'}", err=True)
