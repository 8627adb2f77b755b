import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import InputError
from tests.fixtures.snr import assert_human_study_equal


def test_probe_ids_match_in_any_case(bladder_values):
    values = bladder_values
    annotation = pd.DataFrame({"ID": [f"{n}_s_at" for n in range(400)], "entrez": values.index})
    table = values.set_axis(annotation["ID"].str.upper().to_numpy())
    assert_human_study_equal(snr.read(table, annotation=annotation), values)


def test_real_series_need_values_and_a_matching_annotation(geo_directory):
    with pytest.raises(InputError, match="no expression values"):
        snr.read(geo_directory / "GSE99709_series_matrix.txt.gz")
    series = geo_directory / "GSE14520-GPL571_series_matrix.txt.gz"
    assert "--annotation GPL571" in snr.assess(series).study.note
    with pytest.raises(InputError, match="annotation is for another platform"):
        snr.read(series, annotation=geo_directory / "GPL97.annot.gz")


def test_gene_accessions_match_the_annotation_in_any_version(bladder_values, bladder_genes):
    ensembl_ids = bladder_genes["ensembl"].to_numpy()
    annotation = pd.DataFrame({"ID": ensembl_ids + ".3", "entrez": bladder_values.index})
    table = bladder_values.set_axis(ensembl_ids + ".4")
    assert_human_study_equal(snr.read(table, annotation=annotation), bladder_values)
