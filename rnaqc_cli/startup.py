"""Reduce the startup time of processes that rnaqc owns: the command and its kernels."""

import atexit
import gc
import sys


def optimize_startup() -> None:
    """Tune garbage collection and block a slow import. Never call this in a user's process."""
    # Garbage collection during imports and at exit takes a fifth of a short command's time.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    # jsonschema imports this optional package, which takes a second to build its IRI grammar.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
