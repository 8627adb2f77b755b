"""The entry point of ``python -m rnaqc_cli``."""

from rnaqc_cli.main import run_cli

run_cli()
