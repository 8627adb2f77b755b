from rnaqc_core import mirna


def test_paper_study_is_named_after_its_source(mirna_real_studies, mirna_targets_path):
    assert mirna.paper_study("dat1").name == "simulated dat1"
    assert mirna.paper_study("dat2", real=True).name == "T cells"
    assert (
        mirna.paper_study("dat2", mirna_targets_path, real=True).name
        == "targets.tsv (simulated) as dat2"
    )
