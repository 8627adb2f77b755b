import pandas as pd
import pytest

from rnaqc_core import validation
from scripts.build_validation_maqc import load_maqc_tables, measure_tested_genes


@pytest.mark.parametrize("platform", validation.PLATFORMS)
def test_the_shipped_table_is_what_the_source_data_gives(data_directory, platform):
    expected = validation.tabulate(measure_tested_genes(load_maqc_tables(platform)))
    actual = validation.tabulate(validation.load_maqc(platform))
    pd.testing.assert_frame_equal(actual, expected, rtol=1e-4, atol=1e-4)


def test_variables_equal_an_independent_computation(data_directory):
    directory = data_directory / "validation"
    expected = pd.read_csv(directory / "expected/train40_continuous.tsv", sep="\t", index_col=0)
    symbols = pd.read_csv(directory / "data/maqc/genes.tsv.gz", sep="\t", index_col=0)["symbol"]
    actual = validation.tabulate(validation.load_maqc()).loc[symbols[expected.index]]
    actual[["direction", "amplitude"]] = actual[["direction", "amplitude"]] > 0.5
    column_names = {
        "cb": "series_hits",
        "cc": "cross_hits",
        "mean": "mean_signal",
        "dir": "direction",
    }
    column_names |= {"cb_rt": "qpcr_series_hits", "cc_rt": "qpcr_cross_hits", "ampli": "amplitude"}
    for reference_name, name in (column_names | {"mean_rt": "qpcr_mean_signal"}).items():
        assert actual[name].astype(float).tolist() == pytest.approx(
            expected[reference_name].tolist(), rel=1e-3
        )
