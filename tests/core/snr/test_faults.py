from functools import partial

import pytest

from rnaqc_core import snr
from rnaqc_core.snr import faults
from tests.fixtures.snr import assert_human_study_equal


@pytest.mark.parametrize(
    "apply_fault",
    [
        partial(faults.add_noise, level=1),
        faults.scramble,
        faults.set_zeros,
        faults.normalise_in_batches,
    ],
)
def test_a_fault_marks_a_copy_as_simulated(bladder_values, apply_fault):
    study = snr.read(bladder_values)
    assert apply_fault(study).is_simulated
    assert not study.is_simulated
    assert_human_study_equal(study, bladder_values)
