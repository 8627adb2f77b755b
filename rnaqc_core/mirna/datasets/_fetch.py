"""Public Agilent microRNA arrays, downloaded once."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import datasets
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.io._array_design import Layout
from rnaqc_core.mirna.io._read import read
from rnaqc_core.mirna.io._scanner_file import FLAG_STATISTICS, parse_scanner_file

_COMMITS = {
    "bioc/AgiMicroRna": "15a2ac5941d378366829eb0f3e534de16e869ba4",
    "baiochi/Agilent-Bioc": "90986a98603cb3635b6802c92b4dcfab4da5ba3c",
    "LXQin/PRECISION.array": "5778d21c683cb824c1ce1698c4a55ce7075784ba",
    "NCIP/caarray": "1f962c431e9ce447f98d4dbe159719271b02e974",
}
_TUMOURS = {
    True: ("uhdata", "e82d5cee67197639b414167ecb880cc5e6c8e42034cb572fb7f5547277d2640e"),
    False: ("nuhdata", "afdc6d93ead4c31cb90fb60f74af5ef522683d1a44e703fe3db205c919e528b1"),
}
_T_CELLS = {
    "Naive_1": ("1332_S01_1_1", "cf6b47dae8bbc86045a3500af3a8118a5f85269048ddaaa2634c78cadf4e0d6a"),
    "Naive_2": ("1332_S01_1_2", "6290a2a7e0717e5c422b632eb92499aab5000f5d0b73976d93e9ec155c139b70"),
    "Naive_4": ("1332_S01_1_4", "b871c7c0d6f8699dbde9fd5321e9a6141ffdd3665c3fed68f55ff47242664b3c"),
    "Teff_1": ("1332_S01_2_1", "a584335ec48728d2f2b2fa8393da5f76806d11f0f8239a8335d42febf3bf1bff"),
    "Teff_2": ("1332_S01_2_2", "39a654ec73052e4c641f9e68999da6513e89eb0afaf847af2d0c6df1f22d1d26"),
    "Teff_4": ("1332_S01_2_4", "6a2f866b17d00fb6bbc95b38ebd292ea4bf05b5fa0652d46c4a080b50ade1521"),
    "iTreg_1": ("1340_S01_1_1", "9b42f7901f33e8a2d5647202da43927796e37548308f116e78747849f8745ff0"),
    "iTreg_2": ("1340_S01_1_2", "e37fd97f87ba0bd94d30424c8698b9889e30a983b42de8156e10fc256706657c"),
    "iTreg_4": ("1340_S01_1_4", "97053fa78ca459552bd651594f55aea5407060755a347f50b010bc3a02a636b7"),
}


def fetch_ddmicro() -> Arrays:
    """Download AgiMicroRna's ``dd.micro``: six arrays of human mesenchymal stem cells (4 MB).

    Treatments A, B and C on cells from two donors, on the Human v2 design (GPL-3). The data set
    has no feature positions, so those come from a caArray file of the same design.

    Returns
    -------
    Arrays
        The arrays, with the extra columns ``gBGUsed`` and ``gTotalProbeSignal``.
    """
    sha256 = "50c374f39cb584078913ac2e438d3d2c31ba2d270c626713e7a6e63083755fd7"
    dataset = _read_rdata(_fetch_github_file("bioc/AgiMicroRna", "data/dd.micro.rda", sha256))
    genes = dataset["genes"].rename(columns={"GeneName": "mirna", "ProbeName": "probe"})
    index = pd.MultiIndex.from_frame(genes[["mirna", "probe"]].astype("str"))
    samples = pd.Index(dataset["targets"].index, dtype="str", name="sample")
    is_first_of_gene = ~genes["mirna"].duplicated().to_numpy()

    def to_table(values: object) -> pd.DataFrame:
        return pd.DataFrame(np.asarray(values, dtype=float), index, samples)

    flag_columns = {
        "saturated": "gIsSaturated",
        "non_uniform": "gIsFeatNonUnifOL",
        "outlier": "gIsFeatPopnOL",
    }
    other_columns = dataset["other"]
    total = to_table(dataset["TGS"]).loc[is_first_of_gene].droplevel("probe")
    return Arrays(
        targets=pd.DataFrame({"group": samples.str[3], "subject": samples.str[4]}, samples),
        control_type=pd.Series(
            genes["ControlType"].to_numpy(int)[is_first_of_gene], total.index, name="control_type"
        ),
        total=total,
        detected=to_table(other_columns["gIsGeneDetected"]).loc[is_first_of_gene].droplevel("probe")
        > 0,
        intensity=to_table(dataset["meanS"]),
        positions=Layout.from_file(parse_scanner_file(fetch_compact_file())).features[
            ["row", "col"]
        ],
        scanner=pd.DataFrame(
            {
                FLAG_STATISTICS[role]: 100 * to_table(other_columns[name]).mean()
                for role, name in flag_columns.items()
            }
        ),
        extra={
            "gBGUsed": to_table(other_columns["gBGUsed"]),
            "gTotalProbeSignal": to_table(dataset["TPS"]),
        },
        name="dd.micro",
    )


def fetch_t_cells() -> Arrays:
    """Download nine GeneView files of human CD4 T cells (0.2 MB, GPL-2).

    Returns
    -------
    Arrays
        Three conditions from each of three donors, with total gene signals and no probes.
    """
    paths = [
        _fetch_github_file(
            "baiochi/Agilent-Bioc",
            f"Naive_Cells/microRNA/AgilentFE/20121017{array}_GeneView.txt",
            sha256,
        )
        for array, sha256 in _T_CELLS.values()
    ]
    targets = pd.DataFrame([name.split("_") for name in _T_CELLS], columns=["group", "subject"])
    return replace(
        read(targets.assign(file=list(map(str, paths)), sample=list(_T_CELLS))), name="T cells"
    )


def fetch_tumours(*, uniform: bool = True) -> Arrays:
    """Download PRECISION.array's 96 endometrial and 96 ovarian tumours (2.5 MB, GPL-2 or later).

    The data set holds raw signals of 181 probes and no miRNA names, so each probe counts as a
    gene. The tumours were arrayed twice.

    Parameters
    ----------
    uniform
        True selects the run with uniform handling, and False the run in ordinary batches.

    Returns
    -------
    Arrays
        The arrays, with raw signals and no total gene signals.
    """
    name, sha256 = _TUMOURS[uniform]
    log_intensity = _read_rdata(
        _fetch_github_file("LXQin/PRECISION.array", f"data/{name}.pl.rda", sha256)
    ).to_pandas()
    probes = pd.Index(log_intensity.index, dtype="str", name="mirna")
    samples = pd.Index(log_intensity.columns, dtype="str", name="sample")
    genes = probes.unique()
    index = pd.MultiIndex.from_arrays([probes, probes], names=["mirna", "probe"])
    return Arrays(
        targets=pd.DataFrame(
            {"group": np.where(samples.str.endswith("E"), "endometrial", "ovarian")}, samples
        ),
        control_type=pd.Series(
            np.where(genes.str.startswith("NC"), -1, 0), genes, name="control_type"
        ),
        intensity=pd.DataFrame(2 ** log_intensity.to_numpy(), index, samples),
        name="tumours" if uniform else "tumours in batches",
    )


def fetch_compact_file() -> Path:
    """Download a compact Feature Extraction file of the Human v2 design (2.6 MB, BSD-3-Clause).

    Returns
    -------
    pathlib.Path
        The path of the cached file.
    """
    return _fetch_github_file(
        "NCIP/caarray",
        "qa/software/API_Test_Data/agilent/miRNA_251911812798_S01_miRNA-v1_10_Apr08_1_2.txt",
        "8e676246b14a1ad9ab003baefe4ee74361b7c95494b6f5e9568d079bc69ab17f",
    )


def _read_rdata(path: Path) -> Any:
    """Read the R object that has the name of its ``.rda`` file."""
    import rdata

    with warnings.catch_warnings(
        action="ignore"
    ):  # rdata warns of R classes that it reads as lists
        return rdata.read_rda(path)[path.stem]


def _fetch_github_file(repository: str, path: str, sha256: str) -> Path:
    """Return the cached copy of `path` at the pinned commit of `repository`."""
    name = f"mirna/data/{repository.replace('/', '__')}/{Path(path).name}"
    return datasets.fetch_file(
        name, datasets.build_github_url(repository, _COMMITS[repository], path), sha256
    ).absolute()
