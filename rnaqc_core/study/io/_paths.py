"""Resolve the entries of a sheet's file columns to the paths that were read."""

import filecmp
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from rnaqc_core import files


def resolve_entries(
    entries: Collection[str], paths: Collection[str], base_directory: Path
) -> dict[str, set[str]]:
    """Map each file or directory that a sheet in `base_directory` names to its subset of `paths`.

    An entry that exists matches itself, its descendants, and an identical copy with the same name.
    An entry that does not exist matches the only path with its name, unless their parent
    directories have different names.
    """
    resolved_paths = {path: Path(path).resolve() for path in paths}
    paths_by_ancestor = _index_by_ancestor(resolved_paths)
    paths_by_entry = {
        entry: paths_by_ancestor.get(target)
        or {path for path in paths if _is_copy(resolved_paths[path], target)}
        for entry in entries
        if (target := Path(entry).resolve()).exists()
    }
    if len(paths_by_entry) == len(entries):
        return paths_by_entry
    return dict(_match_by_name(entries, paths, base_directory)) | paths_by_entry


def _index_by_ancestor(locations: Mapping[str, Path]) -> dict[Path, set[str]]:
    """Map each path in `locations`, and each of its ancestors, to the keys at or below it."""
    index = defaultdict(set)
    for key, location in locations.items():
        for ancestor in (location, *location.parents):
            index[ancestor].add(key)
    return dict(index)


def _is_copy(path: Path, target: Path) -> bool:
    has_same_name = path.name == target.name and path.is_file()
    return has_same_name and filecmp.cmp(path, target, shallow=False)


def _match_by_name(
    entries: Collection[str], paths: Collection[str], base_directory: Path
) -> Iterator[tuple[str, set[str]]]:
    """Yield each entry with the `paths` that match it by name, without reading any file."""
    paths_by_ancestor = _index_by_ancestor({path: Path(path) for path in paths})
    ancestors_by_name, entries_by_name = defaultdict(list), defaultdict(list)
    # An entry may name a file, with or without its extension, or a directory or archive above it.
    for ancestor in paths_by_ancestor:
        for name in {ancestor.name.casefold(), files.get_stem(ancestor).casefold()}:
            ancestors_by_name[name].append(ancestor)
    for entry in entries:
        entries_by_name[Path(entry).name.casefold()].append(entry)

    for entry in entries:
        name, directory = Path(entry).name.casefold(), Path(entry).parent
        if name not in ancestors_by_name:
            # Uploads have no directory, so a sheet's only directory entry matches all of them.
            is_directory = len(entries) == 1 and not Path(entry).suffix
            matches_all = is_directory and all(map(files.is_temporary_copy, paths))
            yield entry, set(paths) if matches_all else set()
            continue
        closest_path, *ties = files.select_closest_paths(entry, ancestors_by_name[name])
        is_consistent = (
            directory == base_directory
            or files.is_temporary_copy(closest_path)
            or directory.name.casefold() == closest_path.absolute().parent.name.casefold()
        )
        is_mutual = files.select_closest_paths(str(closest_path), entries_by_name[name]) == [entry]
        yield (
            entry,
            paths_by_ancestor[closest_path] if is_consistent and is_mutual and not ties else set(),
        )
