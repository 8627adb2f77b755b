import json

from pandas.testing import assert_frame_equal

from rnaqc_core import mirna
from scripts import build_mirna_comparisons, build_mirna_noise


def test_shipped_measurements_can_be_rebuilt(data_directory):
    rebuilt = build_mirna_noise.format_json(build_mirna_noise.measure_noise())
    assert json.loads(rebuilt) == json.loads(build_mirna_noise.NOISE_PATH.read_text())
    assert_frame_equal(
        mirna.measured_comparisons(), build_mirna_comparisons.compare_studies(), rtol=1e-5
    )
