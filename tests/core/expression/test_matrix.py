import numpy as np
import pandas as pd
import pytest

from rnaqc_core import expression
from rnaqc_core.errors import InputError
from tests.core.expression.inputs import COUNTS, GENES, LOGS

generator = np.random.default_rng(1)
IDS = generator.choice(10**7, 300, replace=False)
ANNOTATION_BUILDERS = {
    "row numbers": lambda values: {"No": np.arange(300)},
    "identifiers": lambda values: {"GI": IDS},
    "limma": lambda values: {"t": generator.normal(size=300), "B": generator.normal(-5, 1, 300)},
    "DESeq2": lambda values: {"KOvsWT_log2FoldChange": 0.5, "KOvsWT_padj": generator.random(300)},
    "group means": lambda values: {"Mean_WT": values.iloc[:, :3].mean(axis=1)},
    "total": lambda values: {"Total": values.sum(axis=1)},
    "GC": lambda values: {"GC": generator.uniform(30, 70, 300)},
    "chromosome": lambda values: {"gene_chr": ["1"] * 290 + ["X"] * 10},
    "detection": lambda values: {f"{name}.Detection": generator.random(300) for name in values},
}


def write_and_read(table, tmp_path, **options):
    table.to_csv(tmp_path / "table.csv", **options)
    return expression.read_matrix(tmp_path / "table.csv").values


@pytest.mark.parametrize("values", [LOGS, COUNTS], ids=["logs", "counts"])
@pytest.mark.parametrize("annotation", ANNOTATION_BUILDERS)
def test_numeric_annotation_columns_are_not_samples(values, annotation, tmp_path):
    pd.testing.assert_frame_equal(
        write_and_read(values.assign(**ANNOTATION_BUILDERS[annotation](values)), tmp_path), values
    )


@pytest.mark.parametrize("values", [LOGS, COUNTS], ids=["logs", "counts"])
def test_failed_samples_and_ambiguous_labels_are_retained(values, tmp_path):
    table = values.set_axis(["PB", "BM", "GC", "Total", "B", "LN"], axis="columns").assign(
        dead=0.0,
        empty=np.nan,
        scrambled=generator.permutation(values["S1"]),
        shallow=generator.poisson(0.2, 300).astype(float),
    )
    pd.testing.assert_frame_equal(write_and_read(table, tmp_path), table)


def test_counts_are_preferred_to_other_measures(tmp_path):
    table = (COUNTS / 7).add_suffix("_fpkm").join(COUNTS.add_suffix("_count"))
    pd.testing.assert_frame_equal(write_and_read(table, tmp_path), COUNTS.add_suffix("_count"))


def test_row_numbers_with_gaps_are_not_genes(tmp_path):
    table = LOGS.rename_axis("X").reset_index().set_axis(np.sort(generator.choice(900, 300, False)))
    pd.testing.assert_frame_equal(write_and_read(table, tmp_path), LOGS)


def test_unlogged_sample_and_missing_header_are_errors(tmp_path):
    with pytest.raises(InputError, match="S2 seem not to be logged"):
        write_and_read(LOGS.assign(S2=2 ** LOGS["S2"]), tmp_path)
    with pytest.raises(InputError, match="add a header"):
        write_and_read(COUNTS.astype(int), tmp_path, header=False)


def test_listed_column_is_a_sample_regardless_of_label_and_values():
    table = LOGS.assign(Length=LOGS["S1"] + 1, pool=LOGS.mean(axis=1), ID=LOGS["S2"] - 1)[:20]
    sample_names = ["length", "pool", "ID"]
    assert expression.read_matrix(table, samples=sample_names).values.columns.equals(table.columns)
    assert expression.read_matrix(table.drop(columns=["Length", "ID"])).values.shape[1] == 6


def test_sample_label_may_contain_an_annotation_word():
    names = ["Pvalb_1", "VPA_pValproate", "FullLength_7", "FDR_1", "Detection_2", "S6"]
    table = LOGS.set_axis(names, axis="columns").assign(
        S7=LOGS["S1"] + generator.normal(0, 0.4, 300)
    )
    assert expression.read_matrix(table).values.columns.equals(table.columns)


def test_cuffdiff_confidence_limits_and_placeholders_are_not_samples(tmp_path):
    fpkm = (COUNTS / 7).round(3)
    table = pd.DataFrame({"class_code": "-", "nearest_ref_id": "-", "coverage": "-"}, GENES)
    for name, column in fpkm.items():
        limits = {"FPKM": column, "conf_lo": column * 0.7, "conf_hi": column * 1.2, "status": "OK"}
        table = table.join(pd.DataFrame(limits).add_prefix(f"{name}_"))
    pd.testing.assert_frame_equal(write_and_read(table, tmp_path), fpkm.add_suffix("_FPKM"))


@pytest.mark.parametrize(
    "header",
    [
        "unstranded stranded_first stranded_second tpm_unstranded fpkm_unstranded "
        "fpkm_uq_unstranded",
        "length effective_length expected_count TPM FPKM IsoPct",
        "Start End Coverage FPKM TPM Length",
    ],
    ids=["GDC", "RSEM", "StringTie"],
)
def test_quantifier_output_of_one_sample_is_an_error(header, tmp_path):
    with pytest.raises(InputError, match="holds the measures of one sample"):
        write_and_read(COUNTS.set_axis(header.split(), axis="columns"), tmp_path)
