import numpy as np
import pandas as pd
import pytest

from rnaqc_core import geo, validation
from rnaqc_core.errors import InputError
from tests.fixtures.validation import (
    assert_same_tests,
    measure_tables,
    tabulate_tables,
)


def test_counts_are_scaled_for_composition_and_weak_genes_keep_their_row(two_group_tables):
    counts = (2 ** two_group_tables["expression"]).round()
    counts.loc["G100":] = np.repeat(counts.loc["G100":, ["a"]].to_numpy(), 6, axis=1)
    counts.loc["G198"] = [10, 10, 10, 10**6, 10**6, 10**6]
    counts.loc["G199"] = [0, 1, 0, 0, 0, 2]
    counts.loc["G197"] = [0, 0, 0, 90, 80, 70]
    ranking = validation.rank(validation.read(**two_group_tables | {"expression": counts}))
    assert ranking.table.loc["G150", "log2_fold_change"] == pytest.approx(0, abs=0.02)
    assert ranking.table.loc["G197", "probability"] > 0.9
    assert ranking.table.iloc[-1][["note"]].tolist() == ["too weakly expressed"]
    assert "expression values read as counts" in ranking.notes


def test_linear_signal_gives_the_result_of_its_logs(two_group_tables):
    linear = tabulate_tables(two_group_tables | {"expression": 2 ** two_group_tables["expression"]})
    pd.testing.assert_frame_equal(linear, tabulate_tables(two_group_tables))


def test_probes_are_named_by_an_annotation_and_the_highest_is_kept(two_group_tables):
    expected = tabulate_tables(two_group_tables)
    probes = pd.concat([two_group_tables["expression"] - 3, two_group_tables["expression"]])
    ids = pd.Index([f"p{number}" for number in range(400)], name="probe")
    annotation = pd.DataFrame({"ID": ids, "Title": "text", "Symbol": probes.index})
    with pytest.raises(InputError, match=r"none of its genes \(G0, G1.*--annotation"):
        validation.read(**two_group_tables | {"expression": probes.set_axis(ids)})
    actual = tabulate_tables(
        two_group_tables | {"expression": probes.set_axis(ids), "annotation": annotation}
    )
    pd.testing.assert_frame_equal(actual, expected)


def test_a_real_series_matrix_with_its_platform(data_directory):
    directory = data_directory / "snr/data/formats"
    series = directory / "GSE14520-GPL571_series_matrix.txt.gz"
    arrays = list(geo.read_samples(series).index[:6])
    design = pd.DataFrame({"sample": [*arrays, *"wxyz"], "condition": list("aaabbbaabb")})
    qpcr = pd.DataFrame([[3, 3.1, 5, 5.2]] * 2, ["Ddr1", "RFC2"], list("wxyz"))
    experiment = validation.read(series, qpcr, design, annotation=directory / "GPL96.txt.gz")
    assert set(experiment.qpcr.levels.index) == {"DDR1", "RFC2"}
    rfc2 = experiment.genes.loc["RFC2"]
    assert rfc2["id"] in ("1053_at", "203696_s_at")
    assert rfc2["unique_probe"] == (rfc2["id"] == "1053_at")


def test_a_listed_sample_may_be_named_like_a_statistic(two_group_tables):
    names = {"a": "Pvalb_1", "b": "padj", "u": "FDR", "v": "Mean"}
    renamed_tables = {
        assay: two_group_tables[assay].rename(columns=names) for assay in ("expression", "qpcr")
    }
    assert_same_tests(
        measure_tables(renamed_tables | {"design": two_group_tables["design"].replace(names)}),
        measure_tables(two_group_tables),
    )
