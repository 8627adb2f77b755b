"""The parallel map of every method: local processes by default, or a Dask cluster."""

# Lets a notebook show the signature of `cluster`, whose `Client` is not imported.
from __future__ import annotations

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TYPE_CHECKING

from rnaqc_core.errors import InputError, RnaqcError

if TYPE_CHECKING:
    from distributed import Client


# Starting workers takes about this long, so a shorter job runs serially.
_SERIAL_SECONDS = 1.0
_PARENT_POLL_SECONDS = 0.5
_is_on_cluster: ContextVar[bool] = ContextVar("on_cluster", default=False)


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], *, jobs: int | None = None
) -> Iterator[Result]:
    """Apply a function to items in parallel, consuming the items lazily.

    Inside :func:`cluster`, the work runs on Dask.

    Parameters
    ----------
    function
        A picklable function. It should return notes instead of issuing warnings, because a
        worker's warnings do not reach the user.
    items
        The arguments. Each should take 50 ms or more to process.
    jobs
        The number of processes; one per core by default.

    Yields
    ------
    object
        ``function(item)`` for each item, in input order.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, got {jobs}")
    pending = iter(items)
    if not _is_on_cluster.get():
        deadline = time.monotonic() + _SERIAL_SECONDS
        for item in pending:
            yield function(item)
            if jobs != 1 and time.monotonic() > deadline:
                break
        next_items = list(islice(pending, 2))
        if len(next_items) < 2:
            yield from map(function, next_items)
            return
        pending = chain(next_items, pending)
    from joblib import Parallel, delayed

    local_options = {"initializer": _start_parent_monitor, "initargs": (os.getpid(),)}
    pool = Parallel(
        n_jobs=jobs or -1, return_as="generator", **({} if _is_on_cluster.get() else local_options)
    )
    results = pool(delayed(function)(item) for item in pending)
    try:
        # `chain` keeps `yield from` from closing the generator before the filter below is set.
        yield from chain(results)
    finally:
        # joblib warns about unfinished tasks when the caller stops early, as after a closed pipe.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            results.close()


def _start_parent_monitor(parent_pid: int) -> None:
    """Start a thread that ends this worker once process `parent_pid` is no longer its parent."""

    def wait_for_parent_exit() -> None:
        while os.getppid() == parent_pid:
            time.sleep(_PARENT_POLL_SECONDS)
        os._exit(1)

    # Windows never changes the parent's id, which in a virtual environment is a launcher's.
    if os.name == "posix":
        threading.Thread(target=wait_for_parent_exit, daemon=True).start()


@contextmanager
def cluster(scheduler: str | Client | None) -> Iterator[None]:
    """Run the parallel work of a ``with`` block on a Dask cluster.

    The workers need rnaqc, and the input files under the same paths.

    Parameters
    ----------
    scheduler
        The scheduler's address, or a ``distributed.Client``. None keeps the work local.

    Yields
    ------
    None
        Control, to the block.
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise RnaqcError('a scheduler needs the dask extra: pip install ".[dask]"') from None
    from joblib import parallel_config

    with ExitStack() as stack:
        if isinstance(scheduler, str):
            try:
                scheduler = stack.enter_context(Client(scheduler, timeout=10))
            except (OSError, ValueError) as error:
                raise RnaqcError(f"cannot connect to a Dask scheduler at {scheduler}") from error
        stack.enter_context(parallel_config(backend="dask", client=scheduler))
        stack.callback(_is_on_cluster.reset, _is_on_cluster.set(True))
        yield
