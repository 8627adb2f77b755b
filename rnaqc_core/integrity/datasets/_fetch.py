"""Downloads of public chips."""

from pathlib import Path

from rnaqc_core import datasets
from rnaqc_core.errors import check_choice
from rnaqc_core.integrity.datasets._shipped import load_chip_sources

_DEMO_FILE = "jwfoley__bioanalyzeR/Demo Eukaryote Total RNA Nano Series II.xml.gz"


def fetch_chip(file: str = _DEMO_FILE) -> Path:
    """Download a public chip (about 1 MB), unless it is already cached.

    Parameters
    ----------
    file
        A ``file`` of `public_lanes` that is an XML export, ``.xad`` file or PDF report. The default
        is Agilent's demonstration chip of human, rat and mouse RNA.

    Returns
    -------
    pathlib.Path
        The local file.
    """
    sources = load_chip_sources()
    check_choice("file", file, list(sources.index))
    repository, commit, path, sha256 = map(str, sources.loc[file])
    url = datasets.build_github_url(repository, commit, path)
    return datasets.fetch_file(f"integrity/data/{file}", url, sha256)
