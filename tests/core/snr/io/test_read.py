from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from rnaqc_core import snr
from rnaqc_core.errors import InputError
from scripts import snr_studies
from tests.fixtures.snr import assert_human_study_equal


def test_excel_gct_and_anndata(bladder_values, tmp_path):
    values = bladder_values
    values.to_excel(tmp_path / "study.xlsx")
    body = values.assign(Description="na")[["Description", *values]].to_csv(
        sep="\t", index_label="NAME"
    )
    (tmp_path / "study.gct").write_text(f"#1.2\n400\t24\n{body}")
    anndata = SimpleNamespace(
        X=scipy.sparse.csr_matrix(values.T),
        obs_names=values.columns,
        var_names=values.index,
        obs=pd.DataFrame({"batch": "a"}, index=values.columns),
    )
    for source in (tmp_path / "study.xlsx", tmp_path / "study.gct", anndata):
        assert_human_study_equal(snr.read(source), values)
    assert snr.read(anndata, groups="batch").samples["group"].eq("a").all()


def test_linear_values_are_recognised_and_can_be_overridden(bladder_values):
    linear_values = 2**bladder_values
    assert_human_study_equal(snr.read(linear_values), bladder_values)
    assert_human_study_equal(snr.read(linear_values, scale="log"), linear_values)


@pytest.fixture(scope="module")
def counts(bladder_values, bladder_genes):
    counts = (2**bladder_values).round().astype(int).set_axis(bladder_genes["ensembl"].to_numpy())
    counts.iloc[:10] = 1
    expected = np.log2((counts[10:] + 0.5) / (counts.sum() + 1) * 1e6)
    return counts, expected.set_axis(bladder_values.index[10:])


def test_feature_counts_and_summary_rows(counts, tmp_path):
    table, expected = counts
    annotation = pd.DataFrame(
        {"Chr": 1, "Start": 5, "End": 90, "Strand": "+", "Length": 85}, table.index
    )
    text = annotation.join(table).to_csv(sep="\t", index_label="Geneid")
    summary = "\t".join(["__no_feature", *[""] * 5, *["9000000"] * 24])
    (tmp_path / "counts.txt").write_text(
        f'# Program:featureCounts; Command:"a" "b"\n{text}{summary}\n'
    )
    assert_human_study_equal(snr.read(tmp_path / "counts.txt"), expected)


def test_salmon_transcripts_are_summed_by_gene(counts, tmp_path):
    table, expected = counts
    genes = np.repeat(table.index, 2)
    transcripts = [f"ENST{number:011}" for number in range(len(genes))]
    for sample, reads in table.items():
        transcript_reads = np.repeat(reads.to_numpy(), 2) * np.tile([0.5, 0.5], len(table))
        quant = {
            "Name": [f"{t}.1" for t in transcripts],
            "EffectiveLength": 9,
            "NumReads": transcript_reads,
        }
        (tmp_path / "salmon" / sample).mkdir(parents=True)
        pd.DataFrame(quant).to_csv(tmp_path / "salmon" / sample / "quant.sf", sep="\t", index=False)
    pd.Series(genes, transcripts).to_csv(tmp_path / "tx2gene.tsv", sep="\t", header=False)
    assert_human_study_equal(
        snr.read(tmp_path / "salmon", annotation=tmp_path / "tx2gene.tsv"), expected
    )
    with pytest.raises(InputError, match="give the directory of all samples"):
        snr.read(tmp_path / "salmon" / sample / "quant.sf")


def test_gct_1_3_names_its_genes_in_the_row_metadata(bladder_values, bladder_genes, tmp_path):
    values, names = bladder_values, bladder_genes
    metadata = pd.DataFrame({"pr_gene_symbol": names["symbol"], "pr_is_lm": 1})
    body = metadata.join(values).set_axis([f"row{number}" for number in range(400)])
    header, _, rows = body.to_csv(sep="\t", index_label="id").partition("\n")
    column_metadata = "\t".join(["dose", "na", "na", *["10"] * 24])
    (tmp_path / "study.txt").write_text(f"#1.3\n400\t24\t2\t1\n{header}\n{column_metadata}\n{rows}")
    assert_human_study_equal(snr.read(tmp_path / "study.txt"), values)


def test_salmons_fractional_reads_are_counts(bladder_values, bladder_genes, tmp_path):
    reads = (2**bladder_values).set_axis(bladder_genes["ensembl"].to_numpy())
    for sample, column in reads.iloc[:, :4].items():
        (tmp_path / sample).mkdir()
        column.rename("NumReads").to_csv(tmp_path / sample / "quant.sf", index_label="Name")
    totals = (2 ** snr.read(tmp_path).values).sum()
    np.testing.assert_allclose(totals, 1e6, rtol=0.01)


def test_other_log_bases_are_converted(bladder_values):
    for scale, base in (("log10", 10), ("ln", np.e), ("log2", 2)):
        assert_human_study_equal(
            snr.read(bladder_values / np.log2(base), scale=scale), bladder_values
        )


def test_real_series_matrix_equals_the_converted_study(geo_directory):
    study = snr.read(
        geo_directory / "GSE14520-GPL571_series_matrix.txt.gz",
        annotation=geo_directory / "GPL96.txt.gz",
    )
    expected = snr_studies.load_study("liver_GSE14520").values
    difference = (study.values - expected).dropna().abs().max(axis="columns")
    assert len(difference) > 3400
    assert (difference < 0.011).mean() > 0.8  # the two probe maps are years apart
    assert study.samples.loc["GSM362947", "Tissue"] == "Liver Tumor Tissue"


def test_real_gds_and_gct_files_are_read(data_directory, geo_directory):
    gds = snr.read(
        geo_directory / "GDS507.soft.gz",
        annotation=geo_directory / "GPL97.annot.gz",
        groups="disease state",
    )
    assert gds.values.shape[1] == 17
    assert gds.samples["group"].nunique() == 2
    assert gds.values.max(axis=None) < 20
    assert (
        snr.read(geo_directory / "GDS507.soft.gz").species == "Homo sapiens"
    )  # by its own symbols
    probe_map = data_directory / "snr/data/probemaps/GPL80.tsv.gz"
    assert snr.assess(geo_directory / "all_aml_train.gct", annotation=probe_map).study.snr > 0.2
