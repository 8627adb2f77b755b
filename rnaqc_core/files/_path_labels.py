"""Short labels for paths that distinguish files of one name in different directories."""

import operator
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import PurePath, PureWindowsPath

from rnaqc_core.typing import PathLike


def label_paths(paths: Iterable[PathLike], *, shorten: Callable[[str], str] = str) -> list[str]:
    """Label each path by its file name, preceded by as many directories as make it unique.

    Parameters
    ----------
    paths
        The paths.
    shorten
        Maps a file name to its label, as :func:`get_stem` does. It is not applied where only
        the full file name distinguishes two paths.

    Returns
    -------
    list of str
        The labels, in the order of `paths`.

    Examples
    --------
    >>> label_paths(["lab/march/chip.xml", "lab/june/chip.xml", "lab/june/rerun.xml"])
    ['march/chip.xml', 'june/chip.xml', 'rerun.xml']
    """
    absolute = [PurePath(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (removes "..")
    parts = {path: (*path.parent.parts[1:], shorten(path.name)) for path in absolute}
    counts = Counter(parts.values())
    pending = {
        path: components if counts[components] == 1 else (*components[:-1], path.name)
        for path, components in parts.items()
    }
    labels: dict[PurePath, str] = {}
    depth = 0
    while pending:
        depth += 1
        counts = Counter(components[-depth:] for components in pending.values())
        for path, components in list(pending.items()):
            if counts[components[-depth:]] == 1 or depth >= len(components):
                labels[path] = "/".join(pending.pop(path)[-depth:])
    return [labels[path] for path in absolute]


def select_closest_paths[P: PathLike](reference: str, paths: Sequence[P]) -> list[P]:
    """Select the paths that share the most trailing directories with a reference path.

    Parameters
    ----------
    reference
        A path as a sample sheet writes it, perhaps on another computer.
    paths
        The candidates.

    Returns
    -------
    list
        The best candidates; several if they are tied.
    """
    expected = PureWindowsPath(reference.casefold()).parent.parts[::-1]

    def count_shared_parts(path: PathLike) -> int:
        parts = PurePath(os.path.abspath(path).casefold()).parent.parts[::-1]  # noqa: PTH100
        return len(list(takewhile(bool, map(operator.eq, expected, parts, strict=False))))

    counts = [count_shared_parts(path) for path in paths]
    return [path for path, count in zip(paths, counts, strict=True) if count == max(counts)]
