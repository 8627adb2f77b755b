"""The two studies on which the paper compares the methods, or substitutes for them."""

import tempfile
from dataclasses import replace

from rnaqc_core import geo
from rnaqc_core.errors import check_choice
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.datasets._fetch import fetch_ddmicro, fetch_t_cells
from rnaqc_core.mirna.datasets._simulate import STUDIES, simulate_arrays
from rnaqc_core.mirna.io._read import read
from rnaqc_core.mirna.io._write import write_arrays
from rnaqc_core.typing import PathLike


def paper_study(study: str, source: PathLike = "", *, real: bool = False, seed: int = 0) -> Arrays:
    """Load the arrays for one of the paper's two studies.

    Parameters
    ----------
    study
        ``"dat1"`` or ``"dat2"``.
    source
        A path or GEO series for :func:`read`. It takes precedence over `real`.
    real
        Download dd.micro (for dat1) or the T cells (for dat2). Otherwise the paper's design is
        simulated, and written and read as scanner files.
    seed
        The seed of that simulation.

    Returns
    -------
    Arrays
        The arrays, named after their source.
    """
    check_choice("study", study, STUDIES)
    if source:
        arrays = read(source)
        return (
            arrays if geo.accession(source) else replace(arrays, name=f"{arrays.name} as {study}")
        )
    if real:
        return fetch_ddmicro() if study == "dat1" else fetch_t_cells()
    with tempfile.TemporaryDirectory() as directory:
        arrays = read(write_arrays(simulate_arrays(study, seed=seed).arrays, directory))
    return replace(arrays, name=f"simulated {study}", paths=())
