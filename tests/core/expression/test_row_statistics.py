import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import expression
from tests.core.expression.inputs import COUNTS, LOGS

STATISTICS = {
    "mean": lambda values: values.mean(axis=1),
    "sum": lambda values: values.sum(axis=1),
    "median": lambda values: values.median(axis=1),
    "min": lambda values: values.min(axis=1),
    "max": lambda values: values.max(axis=1),
    "range": lambda values: values.max(axis=1) - values.min(axis=1),
    "sd": lambda values: values.std(axis=1),
    "variance": lambda values: values.var(axis=1, ddof=0),
    "sem": lambda values: values.sem(axis=1),
    "cv": lambda values: 100 * values.std(axis=1) / values.mean(axis=1),
    "iqr": lambda values: values.quantile(0.75, axis=1) - values.quantile(0.25, axis=1),
    "geometric": lambda values: np.exp(np.log(values.where(values > 0)).mean(axis=1, skipna=False)),
    "log of mean": lambda values: np.log2(values.mean(axis=1).where(lambda mean: mean > 0)),
    "upper": lambda values: values.mean(axis=1) + values.std(axis=1),
    "three digits": lambda values: values.mean(axis=1).map(lambda mean: float(f"{mean:.3g}")),
    "mad": lambda values: values.sub(values.median(axis=1), axis=0).abs().median(axis=1),
}


@pytest.mark.parametrize("values", [LOGS, COUNTS, COUNTS / 7], ids=["logs", "counts", "linear"])
@given(
    names=st.lists(st.sampled_from(sorted(STATISTICS)), min_size=1, max_size=6),
    position=st.integers(0, 6),
    decimals=st.integers(2, 5),
)
def test_row_statistics_are_not_samples_regardless_of_label(values, names, position, decimals):
    table = values.copy()
    for index, name in enumerate(names):
        table.insert(position, "abcdef"[index] * 3, STATISTICS[name](values).round(decimals))
    assert expression.read_matrix(table).values.columns.equals(values.columns)


@pytest.mark.parametrize(
    "order", ["WT1 WT2 WT3 WT u KO1 KO2 KO3 KO v all", "WT1 KO1 WT2 KO2 WT3 KO3 WT KO u v all"]
)
def test_statistics_of_groups_are_not_samples(order):
    values = LOGS.set_axis(["WT1", "WT2", "WT3", "KO1", "KO2", "KO3"], axis="columns")
    wild_type, knockout = values.filter(like="WT"), values.filter(like="KO")
    table = values.assign(
        WT=wild_type.mean(axis=1), KO=knockout.mean(axis=1), all=values.mean(axis=1)
    )
    table = table.assign(u=wild_type.std(axis=1), v=knockout.std(axis=1))
    assert set(expression.read_matrix(table[order.split()]).values) == set(values)


def test_statistics_are_detected_among_hundreds_of_samples():
    generator = np.random.default_rng(1)
    values = pd.concat(
        [LOGS["S1"].rename(f"c{index}") + generator.normal(size=300) for index in range(200)],
        axis=1,
    )
    table = values.copy().assign(top=values.max(axis=1), score=values.mean(axis=1))
    assert expression.read_matrix(table).values.columns.equals(values.columns)


def test_duplicates_mixtures_and_deep_libraries_are_not_statistics():
    table = COUNTS.assign(
        deep=COUNTS["S1"] * 30,
        again=COUNTS["S1"] * 30,
        mixed=COUNTS["S2"] * 0.75 + COUNTS["S3"] / 4,
    )
    assert expression.read_matrix(table).values.columns.equals(table.columns)
