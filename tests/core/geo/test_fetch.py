import shutil

import pytest

from rnaqc_core import geo, snr
from rnaqc_core.errors import DataUnavailableError, InputError


def test_accessions_are_downloaded_once(geo_directory, geo_server):
    for file_name, subdirectory in {
        "GDS507.soft.gz": "datasets/GDSnnn/GDS507/soft",
        "GPL97.annot.gz": "platforms/GPLnnn/GPL97/annot",
        "GSE14520-GPL571_series_matrix.txt.gz": "series/GSE14nnn/GSE14520/matrix",
    }.items():
        (geo_server / subdirectory).mkdir(parents=True)
        shutil.copy(geo_directory / file_name, geo_server / subdirectory)
    (geo_server / subdirectory / "GSE14520-GPL3921_series_matrix.txt.gz").touch()
    assert "by Entrez ids" in " ".join(snr.read("gds507").notes)
    with pytest.raises(InputError, match="ask for GSE14520-GPL3921 or GSE14520-GPL571"):
        snr.read("GSE14520")
    with pytest.raises(DataUnavailableError, match="404"):
        snr.read("GSE1")
    cached_path = geo.fetch_series("GSE14520-GPL571")
    shutil.rmtree(geo_server / "series")
    assert geo.fetch_series("GSE14520-GPL571") == cached_path


def test_study_accessions_exclude_platforms_and_samples():
    assert geo.find_study_accessions("GSE1-GPL2 and GDS30_GSM4") == {"GSE1", "GDS30"}
