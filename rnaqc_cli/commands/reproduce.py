"""``rnaqc reproduce``: regenerate the papers' figures."""

import ast
from pathlib import Path

import click

from rnaqc_cli.common import sanitize_message
from rnaqc_core.errors import InputError, RnaqcError, check_choice


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--real", is_flag=True, help="Use public data sets in place of the simulated defaults."
)
@click.option(
    "-p",
    "--parameter",
    "overrides",
    nargs=2,
    multiple=True,
    metavar="KEY VALUE",
    help="Set a parameter in every notebook that has it. Separate a list's items with commas.",
)
@click.option(
    "--out",
    "output_directory",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default="results",
    show_default=True,
    help="Write the results into DIR.",
)
def command(
    names: tuple[str, ...],
    real: bool,
    overrides: tuple[tuple[str, str], ...],
    output_directory: Path,
) -> None:
    """Regenerate the figures and tables of the papers.

    NAME is integrity, mirna, snr, strand or validation. Without a NAME, all five papers are run.

    Each paper gets a directory with its executed notebook, an HTML copy, and every figure as SVG,
    PNG and PDF with its numbers as TSV. The page index.html shows all the figures.
    """
    from rnaqc_cli import pages, runner
    from rnaqc_core import files

    papers = {path.stem: path for path in sorted((runner.NOTEBOOKS / "papers").glob("*.ipynb"))}
    for name in names:
        check_choice("NAME", name, papers)
    notebooks = [papers[name] for name in dict.fromkeys(names or papers)]
    runner.check_parameters([key for key, _ in overrides], notebooks)
    raw_values = ({"real": "true"} if real else {}) | dict(overrides)
    if raw_values.get("font"):
        from rnaqc_widgets.fonts import resolve_font

        # Warn about a missing font here too: a notebook's warnings appear only in its page.
        resolve_font(raw_values["font"])
    jobs = []
    for notebook in notebooks:
        defaults = runner.read_default_parameters(notebook)
        values = {
            key: _parse_parameter(key, raw_values[key], defaults[key])
            for key in raw_values
            if key in defaults
        }
        jobs.append(runner.Job(notebook, values, output_directory / notebook.stem))

    index_path = output_directory / "index.html"
    # Version 0.1.0 wrote no manifest. Register its index if that matches the existing results.
    existing_gallery = pages.render_gallery(output_directory, list(papers)).encode()
    if index_path.is_file() and index_path.read_bytes() == existing_gallery:
        _write_index(existing_gallery, output_directory)
    files.check_replaceable(output_directory, "index", [index_path.name])

    click.echo(f"Running {', '.join(notebook.stem for notebook in notebooks)}", err=True)
    error_messages = []
    for job, error in runner.run_jobs(jobs):
        if error:
            error_messages.append(sanitize_message(error))
        else:
            gallery = pages.render_gallery(output_directory, list(papers)).encode()
            _write_index(gallery, output_directory)
            click.echo(f"Wrote {job.output_directory}", err=True)
    if error_messages:
        raise RnaqcError("; ".join(error_messages))
    click.echo(index_path)


def _write_index(page: bytes, directory: Path) -> None:
    """Write ``index.html``, and record it in the manifest of `directory`."""
    from rnaqc_core import files

    with files.stage_results(directory, "index") as staging_directory:
        (staging_directory / "index.html").write_bytes(page)


def _parse_parameter(key: str, text: str, default: object) -> object:
    """Convert the command-line `text` of parameter `key` to the type of its `default`."""
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        check_choice(key, text.lower(), ("true", "false"))
        return text.lower() == "true"
    if isinstance(default, list) and not text.startswith("["):
        item_default = default[0] if default else ""
        return [
            _parse_parameter(key, item.strip(), item_default)
            for item in text.split(",")
            if item.strip()
        ]
    try:
        value = ast.literal_eval(text)
    except ValueError, SyntaxError:
        value = text
    expected_type = int | float if isinstance(default, int | float) else type(default)
    if default is not None and not isinstance(value, expected_type):
        raise InputError(f"{key} must have the same type as its default {default!r}, got {text!r}")
    return value
