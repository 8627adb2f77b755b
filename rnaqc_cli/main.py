"""The ``rnaqc`` command group, which prints errors and warnings as one-line messages."""

import importlib
import pkgutil
import signal
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

import rnaqc_core
from rnaqc_cli import commands, startup
from rnaqc_cli.common import sanitize_message
from rnaqc_core.errors import RnaqcError, RnaqcWarning


class _LazyGroup(click.Group):
    """A group that imports a subcommand's module only when it is requested."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with (
                _handle_termination_signals(),
                warnings.catch_warnings(action="default", category=RnaqcWarning),
            ):
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except RnaqcError as error:
            raise click.ClickException(sanitize_message(error)) from error
        except MemoryError:
            raise click.ClickException(
                "out of memory: the input needs more than is available"
            ) from None


@contextmanager
def _handle_termination_signals() -> Iterator[None]:
    """Treat SIGTERM and SIGHUP as Ctrl-C, so that temporary files and kernels are cleaned up."""
    with ExitStack() as stack:
        previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, previous_handler)
        # SIGHUP stays ignored under nohup. Otherwise it is re-raised as SIGTERM, for which the
        # Jupyter servers install their own handler.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            previous_handler = signal.signal(
                signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM)
            )
            stack.callback(signal.signal, signal.SIGHUP, previous_handler)
        yield


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Print a warning on standard error; replaces :func:`warnings.showwarning`."""
    click.echo(f"Note: {sanitize_message(message)}", err=True)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(rnaqc_core.__version__, prog_name="rnaqc")
def main() -> None:
    """Check the quality of an RNA experiment, from the extract to the list of hits.

    Each method's command prints one tab-separated table on standard output. Notes and progress
    messages go to standard error.
    """


def run_cli() -> None:
    """Run the command in a dedicated process; the entry point of the console script."""
    startup.optimize_startup()
    main(prog_name="rnaqc")
