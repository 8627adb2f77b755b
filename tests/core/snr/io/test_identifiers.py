import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from tests.fixtures.snr import assert_human_study_equal


@pytest.mark.parametrize("kind", ["entrez", "symbol", "ensembl", "versioned", "second column"])
def test_every_kind_of_identifier_gives_the_same_study(
    bladder_values, bladder_genes, tmp_path, kind
):
    values, names = bladder_values, bladder_genes
    ids = {
        "entrez": names.index,
        "versioned": names["ensembl"] + ".12",
        "second column": [f"probe{n}" for n in range(len(values))],
    }.get(kind, names.get(kind))
    table = values.set_axis(list(ids))
    table.insert(0, "Length", 1000)
    if kind == "second column":
        table.insert(0, "gene_name", names["symbol"].to_numpy())
    table.to_csv(tmp_path / "study.csv")
    study = snr.read(tmp_path / "study.csv")
    assert_human_study_equal(study, values)
    assert "400 of 400 rows matched 400 human genes" in " ".join(study.notes)


@pytest.mark.parametrize(
    "rename",
    [
        lambda names: names["symbol"].str.capitalize(),
        lambda names: names["symbol"].str.lower(),
        lambda names: names["ensembl"].str.replace("ENSG", "ENSMUSG"),
        lambda names: [*names["symbol"][:-4], "TRP53", "H2-K1", "GM12345", "1700001C19RIK"],
        lambda names: [*names["symbol"][:-4], "SLA-1", "SLA-DRA", "C1H9ORF78", "C6H1ORF50"],
        lambda names: [*names["symbol"][:-50], *(f"ENSSSCG{number:011}" for number in range(50))],
        lambda names: range(1, len(names) + 1),
        lambda names: [f"{number}_at" for number in range(len(names))],
    ],
    ids=[
        "mouse",
        "fish",
        "mouse Ensembl",
        "mouse in capitals",
        "pig",
        "pig with ids",
        "row numbers",
        "probes",
    ],
)
def test_other_genes_are_never_scored_against_the_human_reference(
    bladder_values, bladder_genes, rename
):
    values, names = bladder_values, bladder_genes
    quality = snr.assess(values.set_axis(list(rename(names))))
    assert np.isnan(quality.study.snr)
    assert "another species" in quality.study.note
    assert quality.scores["snr"].isna().all()
    assert quality.scores[["noise", "rle_iqr", "distance"]].notna().all(axis=None)


def test_species_can_be_stated(bladder_values, bladder_genes):
    values, names = bladder_values, bladder_genes
    assert_human_study_equal(
        snr.read(values.set_axis(names["symbol"].str.lower()), species="human"), values
    )


def test_mouse_symbols_are_not_merged_with_human_symbols(bladder_values, bladder_genes):
    values, names = bladder_values, bladder_genes
    human = values.set_axis(names["symbol"].to_numpy())
    mouse = (human[:100] + 3).rename(index=str.capitalize)
    study = snr.read(pd.concat([human, mouse]), species="human")
    pd.testing.assert_frame_equal(study.values.loc[values.index], values, check_names=False)
