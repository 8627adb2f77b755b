from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from rnaqc_core import validation
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures.validation import (
    assert_valid_intervals,
    rank_tables,
)


@pytest.mark.parametrize("success", ["confirmed", "amplitude", "direction"])
def test_untested_genes_come_best_first_with_an_interval(validation_measurements, success):
    ranking = validation.rank(validation_measurements, success=success)
    assert len(ranking.table) == 360
    assert ranking.table.index.intersection(ranking.tested.index).empty
    assert ranking.table["probability"].is_monotonic_decreasing
    assert_valid_intervals(ranking.table)
    assert list(ranking.performance.index) == ["model", "fold change", "p-value", "random"]
    random_rate = ranking.performance.loc["random", "success_rate"]
    assert random_rate == pytest.approx(ranking.tested["passed"].mean())
    auc = roc_auc_score(ranking.tested["passed"], ranking.tested["probability"])
    assert ranking.performance.loc["model", "auc"] == pytest.approx(auc)


@pytest.mark.parametrize("model", ["default", "paper"])
@pytest.mark.parametrize(("sign", "outcome"), [(1, "passed"), (0, "failed")])
def test_ten_genes_that_all_passed_or_all_failed(two_group_tables, model, sign, outcome):
    values = two_group_tables["expression"]
    change = values[["d", "e", "f"]].mean(axis=1) - values[["a", "b", "c"]].mean(axis=1)
    hits = change[change.abs() > 1][:10]
    cq = 5 - np.outer(sign * hits, [0, 0, 0, 1, 1, 1]) + [-0.1, 0, 0.1] * 2
    ranking = rank_tables(
        two_group_tables | {"qpcr": pd.DataFrame(cq, hits.index, list("uvwxyz"))}, model=model
    )
    assert ranking.learning is validation.Learning.UNDETERMINED
    assert ranking.verdict.startswith(f"All 10 tested genes {outcome}")
    probability = ranking.table["probability"]
    similar_probabilities = probability[change.abs().between(1, 2)]
    assert abs(similar_probabilities.mean() - sign) < 0.25
    assert probability.between(0, 1, inclusive="neither").all()
    if model == "paper":
        assert "Every gene has the same probability" in ranking.summary()
    assert sign or probability.max() < 0.5
    if sign:
        assert (ranking.table["log2_fold_change"][:12].abs() > 2).all()


@settings(max_examples=5)
@given(st.integers(0, 999))
def test_order_of_rows_and_columns_and_rna_input_do_not_matter(
    validation_study, validation_measurements, seed
):
    def shuffle_table(table, axis=0):
        return table.sample(frac=1, axis=axis, random_state=seed)

    input_offsets = validation_study.qpcr["Sample"].map(lambda name: sum(name.encode()) * seed % 3)
    cq = (pd.to_numeric(validation_study.qpcr["Cq"], errors="coerce") - input_offsets).astype("str")
    experiment = validation.read(
        shuffle_table(shuffle_table(validation_study.expression), axis=1),
        shuffle_table(validation_study.qpcr.assign(Cq=cq)),
        shuffle_table(validation_study.design),
        reference_genes="Reference",
        calls=validation_study.calls,
    )
    actual, expected = validation.rank(experiment), validation.rank(validation_measurements)
    pd.testing.assert_frame_equal(actual.table, expected.table)
    assert actual.summary() == expected.summary()


def test_missing_and_constant_expression_values(two_group_tables):
    values = two_group_tables["expression"]
    values.loc["G100", "a"] = values.loc["G101", ["a", "b"]] = np.nan
    values.loc["G102"] = 7.0
    table = rank_tables(two_group_tables).table
    assert table.loc["G101", "note"] == "too few values"
    assert table.loc["G102", "probability"] < 0.3
    assert_valid_intervals(table.drop("G101"))


def test_one_qpcr_sample_a_group_allows_the_papers_labels_only(two_group_tables):
    two_group_tables["qpcr"] = two_group_tables["qpcr"][["u", "x"]]
    with pytest.raises(InputError, match="one in control, drug"):
        rank_tables(two_group_tables)
    assert_valid_intervals(rank_tables(two_group_tables, success="amplitude").table)


def test_too_few_genes_bad_options_and_a_reversed_scale(two_group_tables):
    with pytest.raises(InputError, match=r"at least 5 genes.*there are 3"):
        rank_tables(two_group_tables | {"qpcr": two_group_tables["qpcr"][:3]})
    for option in ({"success": "x"}, {"model": "x"}, {"min_fold": 0.5}, {"picks": 0}):
        with pytest.raises(InputError, match="must be"):
            rank_tables(two_group_tables, **option)
    reversed_scale = two_group_tables | {"qpcr": -two_group_tables["qpcr"]}
    with pytest.raises(InputError, match=r"moves against.*--qpcr-scale log2"):
        rank_tables(reversed_scale)
    with pytest.warns(RnaqcWarning, match="moves against"):
        rank_tables(reversed_scale | {"qpcr_scale": "cq"})


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("condition == 'normoxia'", "baseline"),
        ("time == 'P10'", "cross"),
        ("(condition == 'normoxia') == (time == 'P7')", "baseline"),
        ("not sample.str.match('pcr_.(7|8)')", "cross"),
    ],
)
@pytest.mark.parametrize("model", ["default", "paper"])
def test_parts_of_the_papers_design(validation_study, query, kind, model):
    experiment = replace(validation_study, design=validation_study.design.query(query)).read()
    ranking = validation.rank(experiment, model=model)
    assert ranking.table["probability"].between(0, 1, inclusive="neither").all()
    assert any(note.startswith(f"confirmed is judged on the {kind}") for note in ranking.notes)
    assert ranking.performance.notna().all(axis=None)


def test_rank_takes_tables_paths_an_experiment_or_measurements(
    validation_study, validation_paths, validation_measurements
):
    expected = validation.rank(data=validation_measurements, success="amplitude").table
    actual = validation.rank(validation_study.read(), success="amplitude").table
    pd.testing.assert_frame_equal(actual, expected)
    for sources in (validation_paths, vars(validation_study)):
        ranking = validation.rank(
            sources["expression"],
            sources["qpcr"],
            sources["design"],
            reference_genes="Reference",
            calls=sources["calls"],
            success="amplitude",
        )
        pd.testing.assert_frame_equal(ranking.table, expected)


def test_rank_names_missing_and_unexpected_arguments(validation_study, validation_measurements):
    with pytest.raises(InputError, match=r"missing: design$"):
        validation.rank(validation_study.expression, validation_study.qpcr)
    with pytest.raises(InputError, match=r"arguments: design, reference_genes;.*got Measurements"):
        validation.rank(
            validation_measurements, design=validation_study.design, reference_genes="A"
        )
