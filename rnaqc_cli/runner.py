"""Execute notebooks with papermill. An output directory changes only if its notebook succeeds."""

import ast
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from rnaqc_cli import pages
from rnaqc_core import errors, files
from rnaqc_core.errors import InputError, RnaqcError, format_items

_PACKAGE_DIRECTORY = Path(__file__).parent
#: The shipped notebooks, which are inside this package in a wheel and next to it in a checkout.
NOTEBOOKS = next(
    path
    for path in (_PACKAGE_DIRECTORY / "notebooks", _PACKAGE_DIRECTORY.parent / "notebooks")
    if path.is_dir()
)
#: The kernels' transport. TCP is the fallback, because its ports are chosen before a kernel starts,
#: and the kernel exits if another program binds one of them first.
TRANSPORT = "ipc" if os.name == "posix" else "tcp"
#: The parent directory of the socket files. TMPDIR can exceed the length limit of a socket path.
SOCKET_ROOT = "/tmp" if os.name == "posix" else tempfile.gettempdir()
_MAX_ERROR_LENGTH = 600
_THREAD_COUNT_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
# The kernel imports what every notebook needs while this process imports papermill.
_KERNEL_STARTUP_CODE = (
    "import rnaqc_cli.startup; rnaqc_cli.startup.optimize_startup(); import rnaqc_widgets.figures"
)


@dataclass(frozen=True)
class Job:
    """One execution of a notebook.

    Attributes
    ----------
    notebook
        The notebook's path.
    parameters
        The values that override the notebook's defaults.
    output_directory
        The directory for the executed notebook, its HTML page and the files that it saves.
    """

    notebook: Path
    parameters: Mapping[str, object]
    output_directory: Path


def read_default_parameters(notebook: Path) -> dict[str, Any]:
    """Parse the literal assignments in a notebook's ``parameters`` cell."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    source = "".join(
        "".join(cell["source"])
        for cell in cells
        if "parameters" in cell["metadata"].get("tags", ())
    )
    return {
        ast.unparse(statement.targets[0]): ast.literal_eval(statement.value)
        for statement in ast.parse(source).body
        if isinstance(statement, ast.Assign)
    }


def check_parameters(names: Sequence[str], notebooks: Sequence[Path]) -> None:
    """Raise InputError for `names` that none of the `notebooks` defines; papermill only warns."""
    valid_names = sorted(
        {name for notebook in notebooks for name in read_default_parameters(notebook)}
    )
    if unknown_names := [name for name in names if name not in valid_names]:
        notebook_names = format_items(notebook.stem for notebook in notebooks)
        raise InputError(
            f"no parameter named {format_items(unknown_names)}; "
            f"the parameters of {notebook_names} are {', '.join(valid_names)}"
        )


class Kernel(KernelManager):
    """A kernel of the current interpreter, regardless of the registered ``python3`` kernelspec.

    As a context manager, it starts the kernel on entry and shuts it down on exit.

    Parameters
    ----------
    **environment
        Additional environment variables of the kernel process.
    """

    def __init__(self, **environment: str) -> None:
        client_class = "jupyter_client.asynchronous.AsyncKernelClient"
        super().__init__(client_class=client_class, transport=TRANSPORT)
        self._environment = environment

    @property
    def kernel_spec(self) -> KernelSpec:
        """The specification that launches ipykernel with ``sys.executable``."""
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=command, language="python")

    def __enter__(self) -> Kernel:
        self._socket_directory = tempfile.TemporaryDirectory(prefix="rnaqc-", dir=SOCKET_ROOT)
        self.connection_file = str(Path(self._socket_directory.name, "kernel.json"))
        self.start_kernel(
            env=os.environ | self._environment,
            extra_arguments=[
                "--HistoryManager.enabled=False",
                f"--IPKernelApp.exec_lines={_KERNEL_STARTUP_CODE}",
            ],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return self

    def __exit__(self, *_: object) -> None:
        if self.has_kernel:
            self.shutdown_kernel(now=True)
        self._socket_directory.cleanup()

    def kill(self) -> None:
        """Kill the kernel process from another thread; the owning thread then cleans up."""
        if process := getattr(self.provisioner, "process", None):
            process.kill()


def execute_notebook(
    notebook: Path,
    output_path: Path,
    parameters: Mapping[str, object],
    kernel: Kernel,
    **options: Any,
) -> Any:
    """Execute a notebook with papermill.

    Parameters
    ----------
    notebook
        The notebook's path.
    output_path
        The path of the executed copy.
    parameters
        The values that override the notebook's defaults: JSON types or paths.
    kernel
        A kernel that has not been started.
    **options
        Further arguments of ``papermill.execute_notebook``.

    Returns
    -------
    nbformat.NotebookNode
        The executed notebook.

    Raises
    ------
    RnaqcError
        If a cell raises or the kernel dies. The message names the notebook and the cause.
    """
    json_parameters = json.loads(json.dumps(dict(parameters), default=os.fspath))
    with kernel:
        import papermill
        from nbclient.exceptions import DeadKernelError

        logging.getLogger("papermill").setLevel(logging.CRITICAL)
        try:
            return papermill.execute_notebook(
                _escape_braces(notebook),
                _escape_braces(output_path),
                json_parameters,
                km=kernel,
                progress_bar=False,
                request_save_on_cell_execute=False,
                autosave_cell_every=0,
                store_widget_state=False,
                **options,
            )
        except papermill.PapermillExecutionError as error:
            location = (
                "" if _is_rnaqc_error(error.ename) else f"cell {error.exec_count}: {error.ename}: "
            )
            raise RnaqcError(
                f"{notebook.stem}: {location}{error.evalue[:_MAX_ERROR_LENGTH]}"
            ) from error
        except DeadKernelError as error:
            raise RnaqcError(f"{notebook.stem}: the kernel died, perhaps out of memory") from error


def _is_rnaqc_error(class_name: str) -> bool:
    """Return whether an exception class, which a kernel reports only by name, is an RnaqcError."""
    error_class = getattr(errors, class_name, None)
    return isinstance(error_class, type) and issubclass(error_class, RnaqcError)


def _escape_braces(path: Path) -> str:
    """Escape the braces in `path`, which papermill treats as a format string."""
    return str(path.absolute()).replace("{", "{{").replace("}", "}}")


def run_jobs(jobs: Sequence[Job]) -> Iterator[tuple[Job, RnaqcError | None]]:
    """Execute notebooks concurrently, with at most one kernel per core.

    Parameters
    ----------
    jobs
        The notebooks, with their parameters and output directories.

    Yields
    ------
    tuple
        Each job, in order of completion, with its error or None.
    """
    for job in jobs:
        check_parameters(list(job.parameters), [job.notebook])
    core_count = os.process_cpu_count() or 1
    worker_count = min(len(jobs), core_count)
    thread_environment = (
        dict.fromkeys(_THREAD_COUNT_VARIABLES, str(core_count // worker_count))
        if worker_count > 1
        else {}
    )
    kernels: list[Kernel] = []

    def run_job(job: Job) -> RnaqcError | None:
        manifest_name = f"{job.notebook.parent.name}-{job.notebook.stem}"
        try:
            with files.stage_results(job.output_directory, manifest_name) as staging_directory:
                kernel = Kernel(RNAQC_OUT=str(staging_directory), **thread_environment)
                kernels.append(kernel)
                output_path = staging_directory / job.notebook.name
                # Panels need a running kernel, so they are useless in a static page.
                executed_notebook = execute_notebook(
                    job.notebook, output_path, job.parameters, kernel, skip_cells_with_tag="panel"
                )
                files.write_text(
                    pages.render_notebook(executed_notebook), output_path.with_suffix(".html")
                )
        except RnaqcError as error:
            return error
        return None

    pool = ThreadPoolExecutor(worker_count)
    try:
        jobs_by_future = {pool.submit(run_job, job): job for job in jobs}
        for future in as_completed(jobs_by_future):
            yield jobs_by_future[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for kernel in kernels:
            kernel.kill()
        pool.shutdown()
