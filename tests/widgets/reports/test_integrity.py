from rnaqc_core import integrity
from rnaqc_widgets import reports
from tests.fixtures import integrity_exports


def test_the_methods_name_the_vendor_scores_that_decided_verdicts(degradation_chip, tmp_path):
    paths = [
        integrity_exports.write_tapestation(degradation_chip, tmp_path),
        integrity_exports.write_prosize(degradation_chip, tmp_path),
    ]
    chips = integrity.read(paths)
    assert "software's RINe or RQN." in reports.integrity.describe_methods(integrity.score(chips))
    mixed_text = reports.integrity.describe_methods(integrity.score([degradation_chip, *chips]))
    assert "RINe or RQN where there was no estimate" in mixed_text
    assert "software" not in reports.integrity.describe_methods(integrity.score(degradation_chip))
