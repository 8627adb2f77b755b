"""A Methods paragraph describes only the steps that ran."""

import re
from dataclasses import replace

import pandas as pd

from rnaqc_core import integrity, snr, strand, study, validation
from rnaqc_widgets import reports


def test_a_study_with_only_a_sheet_names_no_method():
    overview = study.assess(pd.DataFrame({"sample": list("ab"), "rin": 9}))
    text = reports.study.describe_methods(overview)
    assert text == "RNA integrity was taken from the sample sheet. All steps were run in rnaqc."


def test_a_study_without_arrays_omits_microrna(example_arguments):
    text = reports.study.describe_methods(study.assess(example_arguments["study"][0]))
    assert "electropherograms" in text
    assert "regressed on RNA integrity, batch and group" in text
    assert "microrna" not in text.lower()


def test_unannotated_probes_omit_the_snr():
    probes = snr.example("bladder").values.add_suffix("_at", axis="index")
    assert "SNR" not in reports.snr.describe_methods(snr.assess(probes))


def test_a_chip_with_traces_omits_pdf_extraction():
    result = integrity.score(integrity.simulate_chip([0.1]))
    assert "PDF" not in reports.integrity.describe_methods(result)


def test_a_custom_fast_strand_model_omits_folding_and_rfam():
    scores = strand.score(
        strand.example_file(), model=replace(strand.load_model("fast"), min_structured=0.5)
    )
    text = reports.strand.describe_methods(scores)
    assert not re.search("Vienna|RNAz|Rfam", text)


def test_log2_qpcr_levels_omit_normalisation():
    simulation = validation.simulate_study(genes=200)
    levels = simulation.read().qpcr.levels
    experiment = validation.read(
        simulation.expression, levels, simulation.design, qpcr_scale="log2"
    )
    measurements = validation.measure(experiment)
    settings = {"success": "confirmed", "model": "default", "markers": ""}
    text = reports.validation.describe_methods(
        experiment, measurements, validation.rank(measurements), settings
    )
    assert "Welch" in text
    assert not re.search("replicates|normalised|paired|network", text)
