"""A user's working copy of the notebooks."""

import json
from pathlib import Path

from rnaqc_core import files

_MANIFEST_NAME = ".rnaqc-copied.json"


def copy_notebooks(source_directory: Path, directory: Path) -> list[str]:
    """Create or update a working copy of the notebooks.

    An existing notebook is replaced only if its checksum is the one that an earlier call recorded.

    Parameters
    ----------
    source_directory
        The shipped notebooks.
    directory
        The working copy.

    Returns
    -------
    list of str
        The relative paths of the notebooks that were skipped because the user modified them.
    """
    manifest_path = directory / _MANIFEST_NAME
    copied_checksums = (
        json.loads(manifest_path.read_text(encoding="utf-8")) if manifest_path.exists() else {}
    )
    modified_names = []
    with files.stage_output_directory(directory) as staging_directory:
        for notebook in sorted(source_directory.rglob("*.ipynb")):
            relative_path = notebook.relative_to(source_directory)
            if ".ipynb_checkpoints" in relative_path.parts:
                continue
            name, target = relative_path.as_posix(), directory / relative_path
            source_checksum = files.compute_checksum(notebook)
            current_checksum = files.compute_checksum(target) if target.exists() else None
            if current_checksum not in (None, source_checksum, copied_checksums.get(name)):
                modified_names.append(name)
                continue
            copied_checksums[name] = source_checksum
            if current_checksum != source_checksum:
                (staging_directory / name).parent.mkdir(exist_ok=True)
                (staging_directory / name).write_bytes(notebook.read_bytes())
        files.write_text(json.dumps(copied_checksums, indent=1), staging_directory / _MANIFEST_NAME)
    return modified_names
