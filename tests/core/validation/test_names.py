import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import RnaqcWarning
from tests.fixtures.validation import (
    measure_tables,
)


@pytest.mark.parametrize(
    "plate_rows", [[slice(None)], [slice(1), slice(1, None)]], ids=["one file", "two files"]
)
def test_symbols_that_differ_in_case_are_two_genes(two_group_tables, plate_rows):
    names = {"G0": "dl", "G1": "Dl"}
    qpcr = two_group_tables["qpcr"].rename(index=names | {"G2": "g2"})
    tables = {
        "expression": two_group_tables["expression"].rename(index=names),
        "qpcr": [qpcr[rows] for rows in plate_rows],
    }
    actual, expected = measure_tables(two_group_tables | tables), measure_tables(two_group_tables)
    for assay in ("expression", "qpcr"):
        changes = (getattr(item, assay).log2_fold_change for item in (actual, expected))
        pd.testing.assert_frame_equal(
            next(changes).rename(index={"dl": "G0", "Dl": "G1"}).sort_index(),
            next(changes).sort_index(),
        )


def test_one_gene_typed_in_two_cases_stays_one():
    wells = pd.DataFrame({"sample": list("aabbcc"), "gene": ["MYC"] * 5 + ["Myc"], "dCt": 5.0})
    assert validation.read_qpcr(wells).levels.index.tolist() == ["MYC"]


@pytest.mark.parametrize(
    ("symbols", "targets"),
    [
        (["2-Sep", "5-Mar"], ["SEPT2", "MARCHF5"]),
        (["2-Sep", "5-Mar"], ["2-Sep", "5-Mar"]),
        (["Septin2", "Marchf5"], ["2-Sep", "5-Mar"]),
    ],
)
def test_symbols_that_became_dates_match_their_old_and_new_names(
    two_group_tables, symbols, targets
):
    genes = two_group_tables["expression"].index
    probes = (
        two_group_tables["expression"]
        .assign(symbol=[*symbols, *genes[2:]])
        .set_axis("probe" + genes)
    )
    by_sample = two_group_tables["qpcr"].set_axis([*targets, *genes[2:20]]).T
    with pytest.warns(RnaqcWarning, match="read 2-Sep as SEPT2, 5-Mar as MARCH5"):
        experiment = validation.read(probes, by_sample, two_group_tables["design"])
    assert len(experiment.qpcr.levels) == experiment.genes["assayed"].sum() == 20
    assert not experiment.genes.index.str.contains("-").any()


def test_accessions_match_without_their_version(two_group_tables):
    accessions = {"G0": "ENSG00000000003.15", "G1": "NM_000546.6", "G2": "H3.3"}
    targets = {"G0": "ensg00000000003", "G1": "NM_000546.5", "G2": "H3.3"}
    experiment = validation.read(
        two_group_tables["expression"].rename(index=accessions),
        two_group_tables["qpcr"].rename(index=targets),
        two_group_tables["design"],
    )
    assert set(accessions.values()) <= set(experiment.qpcr.levels.index)


def test_a_pseudoautosomal_copy_is_the_same_gene(two_group_tables):
    expression = two_group_tables["expression"].rename(index={"G100": "ENSG00000002586.20"})
    expression.loc["ENSG00000002586.20_PAR_Y"] = 1.0
    genes = validation.read(**two_group_tables | {"expression": expression}).genes
    assert genes.filter(like="ENSG", axis="index").index.tolist() == ["ENSG00000002586.20"]
