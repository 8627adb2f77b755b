from rnaqc_core import integrity
from tests.fixtures import integrity_exports


def test_files_read_includes_companion_files(degradation_chip, tmp_path):
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    names = {path.name for path in integrity.files_read([tmp_path / "run_Sample1.csv"])}
    assert names == {"run_Sample1.csv", "run_Ladder.csv", "run_Results.csv"}
