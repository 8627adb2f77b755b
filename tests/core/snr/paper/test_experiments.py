import pytest

from rnaqc_core import snr
from rnaqc_core.errors import RnaqcError
from rnaqc_core.snr import experiments


def test_platform_comparison_rejects_a_single_study():
    with pytest.raises(RnaqcError, match="three or more studies"):
        experiments.platform_comparison([snr.example("bladder")], "tumour", snr.load_reference())
