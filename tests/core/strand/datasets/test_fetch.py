from rnaqc_core import strand
from rnaqc_core.strand.features._descriptors import (
    DESCRIPTOR_COLUMNS,
)


def test_descriptors_can_be_recomputed_from_the_seeds(data_directory, monkeypatch):
    monkeypatch.setattr("rnaqc_core.strand.datasets._fetch._MAX_SMALL_CLASS_SIZE", 0)
    short_genes = strand.load_benchmark().table.query("60 < columns < 75 and form == 'whole'")
    monkeypatch.setattr(
        "rnaqc_core.strand.datasets._shipped._read_benchmark_table", lambda: short_genes
    )
    benchmark = strand.fetch_benchmark(families=30, jobs=1)
    assert "Kalign" in benchmark.source
    assert benchmark.table["family"].nunique() >= 25
    assert benchmark.table[[*DESCRIPTOR_COLUMNS, "d_paper"]].notna().all(axis=None)
    assert benchmark.trials("paper").by_class()["A(RNAz)"].isna().all()
    assert not benchmark.has_rnaz_scores
