import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.snr.datasets._shipped import DATA_DIRECTORY
from scripts import snr_studies


def test_shipped_reference_is_the_median_of_its_studies(public_studies):
    shipped_reference, names = snr.load_reference(), snr_studies.list_reference_studies()
    assert len(shipped_reference.genes) == 2000
    assert shipped_reference.studies["study"].tolist() == names
    assert not set(names) & set(snr_studies.EXAMPLES)
    gene_mask = np.arange(2000) % 20 == 0
    rebuilt_reference = snr.build_reference(
        [public_studies[n] for n in names], genes=list(shipped_reference.genes[gene_mask]), jobs=1
    )
    np.testing.assert_allclose(
        shipped_reference.select_pairs(gene_mask),
        rebuilt_reference.correlations,
        atol=0.5 / 127 + 1e-6,
    )


@pytest.mark.parametrize(
    ("name", "source"), list(zip(snr.EXAMPLES, snr_studies.EXAMPLES, strict=True))
)
def test_examples_equal_their_sources(public_studies, name, source):
    actual, expected = snr.example(name).values, public_studies[source].values
    np.testing.assert_allclose(actual.loc[expected.index], expected, atol=0.0101)


def test_gene_names_equal_their_source(data_directory):
    columns = {"sep": "\t", "index_col": "entrez", "usecols": ["entrez", "symbol"]}
    actual = pd.read_csv(DATA_DIRECTORY / "genes.tsv.gz", **columns)
    expected = pd.read_csv(data_directory / "snr/data/genes.tsv.gz", **columns)
    pd.testing.assert_frame_equal(actual, expected.loc[actual.index])


def test_nci60_results_equal_their_source(public_studies):
    actual = snr.nci60_results().query("noise == 0 and study == 'Affymetrix U133A'")
    affymetrix, agilent = public_studies["nci60_U133A"], public_studies["nci60_agilent"]
    study = snr_studies.select_samples(
        affymetrix, list(affymetrix.samples.index.intersection(agilent.samples.index))
    )
    reference = snr.load_reference().head(50)
    expected = snr.experiments.platform_comparison(
        [study], "tissue", reference, noise_levels=(0, 1, 2)
    ).query("noise == 0")
    np.testing.assert_allclose(actual["deg_percent"], expected["deg_percent"], rtol=1e-3)
