import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError


def test_only_the_simulated_study_is_marked_as_simulated(validation_paths):
    assert validation.measure(validation.read_or_simulate()).is_simulated
    experiment = validation.read_or_simulate(**validation_paths, reference_genes="Reference")
    assert not experiment.is_simulated
    assert not validation.load_maqc().is_simulated


def test_the_markers_cannot_be_tested():
    with pytest.raises(InputError, match=r"tested must be in \[1, 15\].*got 16"):
        validation.simulate_study(genes=20, tested=16)
