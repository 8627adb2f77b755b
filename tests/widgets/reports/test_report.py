import pandas as pd

from rnaqc_widgets import Report


def test_each_report_has_a_unique_multiqc_section_id(tmp_path):
    section_ids = set()
    for name in ("march", "june"):
        report = Report("study", {"sheet": tmp_path / name})
        report.folder = tmp_path / name
        report.verdicts(pd.DataFrame({"sample": ["S1"], "rin": [9.0]}))
        section_ids.add((report.folder / "rnaqc_study_mqc.tsv").read_text().splitlines()[0])
    assert len(section_ids) == 2
    assert all(line.startswith('# id: "rnaqc_study_') for line in section_ids)
