from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.snr import faults
from scripts import snr_studies


def test_a_sound_study_gets_its_percentile_in_the_reference(bladder_study):
    verdict, reference_snrs = snr.assess(bladder_study).study, snr.load_reference().studies["snr"]
    assert verdict.verdict in ("typical", "high")
    assert verdict.percentile == pytest.approx(100 * (reference_snrs < verdict.snr).mean())


def test_scrambled_values_are_a_serious_problem(bladder_study):
    assert snr.assess(faults.scramble(bladder_study)).study.verdict == "serious problem"


def test_a_small_design_is_not_assessable(bladder_values):
    verdict = snr.assess(bladder_values.iloc[:, :12]).study
    assert verdict.verdict == "not assessable"
    assert "20 or more" in verdict.note


@pytest.mark.parametrize("conditions", [1, 2, 4])
def test_replicates_of_few_conditions_are_not_assessable(bladder_values, conditions):
    values = bladder_values
    copies = values.iloc[:, np.arange(24) % conditions].set_axis(values.columns, axis="columns")
    verdict = snr.assess(copies + np.random.default_rng(0).normal(0, 0.08, values.shape)).study
    assert verdict.verdict == "not assessable"
    assert "replicates" in verdict.note


def test_the_real_replicates_of_maqc_are_not_assessable(data_directory):
    maqc = data_directory / "validation/data/maqc"
    genes = pd.read_csv(maqc / "genes.tsv.gz", sep="\t")[["refseq", "symbol"]].dropna()
    verdict = snr.assess(maqc / "illumina_log2_matched.tsv.gz", annotation=genes).study
    assert (verdict.samples, verdict.verdict) == (59, "not assessable")
    assert "replicates" in verdict.note


def test_every_varied_public_study_is_assessable(data_directory):
    reference = snr.load_reference().head(300)
    for name in snr_studies.list_reference_studies():
        assert (
            "replicates"
            not in snr.assess(snr_studies.load_study(name), reference=reference).study.note
        )


def test_the_grade_is_an_enum_and_a_string_in_tables(bladder_values):
    verdict = snr.assess(bladder_values.iloc[:, :12]).study
    assert verdict.verdict is snr.Grade.NOT_ASSESSABLE
    assert type(pd.DataFrame([verdict]).loc[0, "verdict"]) is str


def test_membership_of_the_reference_follows_the_accession_and_not_the_name(bladder_values):
    study = snr.read(bladder_values, name="liver_GSE14520")
    assert study.accessions == {"GSE14520"}
    assert "it is one of them" in snr.assess(replace(study, name="renamed")).study.note
    assert "it is one of them" not in snr.assess(bladder_values, name="GSE1452").study.note
