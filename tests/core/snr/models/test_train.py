import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr, stored
from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.snr.datasets._shipped import DATA_DIRECTORY


def test_build_reference_equals_r(data_directory, public_studies):
    expected = snr.load_reference(data_directory / "snr/expected/rdata500")
    names = (data_directory / "snr/expected/reference500_studies.txt").read_text().split()
    actual = snr.build_reference(
        [public_studies[name] for name in names], genes=list(expected.genes), jobs=1
    )
    np.testing.assert_allclose(actual.correlations, expected.correlations, atol=1e-6, rtol=0)


@pytest.fixture(scope="module")
def mouse_studies(bladder_study):
    values = bladder_study.values[:150].rename(index=lambda gene: f"ENSMUSG{int(gene):011}.2")
    return [values.iloc[:, part::3] for part in range(3)]


def test_a_built_reference_has_leave_one_out_scores_and_round_trips(mouse_studies, tmp_path):
    reference = snr.build_reference(mouse_studies, genes=100)
    other_reference = snr.build_reference(mouse_studies[1:], genes=list(reference.genes))
    expected_snr = snr.assess(mouse_studies[0], reference=other_reference).study.snr
    assert reference.studies["snr"][0] == pytest.approx(expected_snr, abs=1e-5)

    reference.save(tmp_path / "mouse.npz")
    loaded_reference = snr.load_reference(tmp_path / "mouse.npz")
    np.testing.assert_allclose(loaded_reference.correlations, reference.correlations, atol=2e-5)
    pd.testing.assert_frame_equal(loaded_reference.studies, reference.studies)
    verdict = snr.assess(snr.example("bladder"), reference=loaded_reference).study
    assert np.isnan(verdict.snr)
    assert "the study is of Homo sapiens" in verdict.note


def test_invalid_references_are_rejected(mouse_studies, bladder_study, tmp_path):
    with pytest.raises(InputError, match="one species"):
        snr.build_reference([mouse_studies[0], bladder_study])
    with pytest.raises(LimitError, match="6,000"):
        snr.build_reference(mouse_studies, genes=20_000)
    stored.save_arrays(tmp_path / "new.npz", {}, kind="SNR reference", version=2)
    with pytest.raises(InputError, match="newer rnaqc"):
        snr.load_reference(tmp_path / "new.npz")
    with pytest.raises(InputError, match=r"expected kind .*, got 'example study'"):
        snr.load_reference(DATA_DIRECTORY / "bladder.npz")
