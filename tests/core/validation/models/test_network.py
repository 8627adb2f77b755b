import numpy as np
import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError

REFERENCE_NAMES = [
    "pcalls",
    "unique",
    "corr",
    "cb",
    "cc",
    "mean",
    "corr_rt",
    "cb_rt",
    "cc_rt",
    "mean_rt",
]
VARIABLE_NAMES = dict(
    zip([*REFERENCE_NAMES, "dir", "ampli"], validation.describe_variables().index, strict=False)
)
TOLERANCE = {"rel": 0, "abs": 1e-9}


@pytest.fixture(scope="module")
def read_reference(data_directory):
    def read_table(name):
        table = pd.read_csv(
            data_directory / "validation/expected" / name, sep="\t", keep_default_na=False
        )
        return table.rename(columns=VARIABLE_NAMES).replace(VARIABLE_NAMES)

    return read_table


@pytest.fixture(scope="module")
def reference_model(read_reference):
    return validation.NetworkModel("amplitude").fit(read_reference("train40_continuous.tsv"))


def parse_names(text):
    return [VARIABLE_NAMES.get(name, name) for name in text.split(",") if name]


def test_bins_equal_the_reference(reference_model, read_reference):
    actual = reference_model.discretise_variables(read_reference("train40_continuous.tsv"))
    pd.testing.assert_frame_equal(
        actual, read_reference("train40_discrete.tsv").drop(columns="assay")
    )


def test_scores_equal_bnlearn(read_reference):
    states = read_reference("train40_discrete.tsv").drop(columns="assay")
    scores = read_reference("local_scores_bnlearn.tsv")
    actual = [
        validation.bdeu(states, row.node, parse_names(row.parents)) for row in scores.itertuples()
    ]
    assert actual == pytest.approx(scores["log_bdeu"].tolist(), **TOLERANCE)


def test_search_takes_the_reference_steps_through_a_tie_and_near_misses(
    reference_model, read_reference
):
    steps = read_reference("k2_trace_bnlearn.tsv").query("added")
    edges = reference_model.network_.edges
    assert list(zip(edges["parent"], edges["child"], strict=True)) == list(
        zip(steps["best"], steps["node"], strict=True)
    )
    assert reference_model.network_.nodes["log_score"].sum() == pytest.approx(
        -173.642868917694, **TOLERANCE
    )
    # A node's factor is the product of its steps, and its last edge's factor is the last step.
    factors = steps.groupby("node")["bayes_factor"]
    nodes = reference_model.network_.nodes["bayes_factor"]
    assert nodes[factors.prod().index].tolist() == pytest.approx(factors.prod().tolist(), rel=1e-9)
    last = edges.groupby("child")["bayes_factor"].last()
    assert last.tolist() == pytest.approx(factors.last().tolist(), rel=1e-9)


def test_tables_equal_bnlearn(reference_model, read_reference):
    for row in read_reference("cpts_bnlearn.tsv").itertuples():
        parent_states = {
            VARIABLE_NAMES[p.split("=")[0]]: int(p.split("=")[1]) for p in parse_names(row.given)
        }
        cell = (
            *(parent_states[parent] for parent in reference_model.network_.parents[row.node]),
            row.state,
        )
        assert reference_model.network_.tables[row.node][cell] == pytest.approx(
            row.prob, **TOLERANCE
        )


@pytest.mark.parametrize(
    ("column", "targets"),
    [("p_dir", ["direction"]), ("p_ampli", ["amplitude"]), ("p_both", ["direction", "amplitude"])],
)
def test_predictions_equal_pgmpy(reference_model, read_reference, column, targets):
    patterns = read_reference("posteriors_pgmpy.tsv")
    actual = reference_model.network_.predict(patterns.iloc[:, :6], *targets)
    assert actual.tolist() == pytest.approx(patterns[column].tolist(), **TOLERANCE)


def test_the_reconstructed_table_equals_the_reference(read_reference):
    actual, expected = (
        validation.reconstruct_direction_table(),
        read_reference("paper_reconstructed_41.tsv"),
    )
    assert actual.value_counts().to_dict() == expected.value_counts().to_dict()


def test_values_outside_the_training_range_join_the_nearest_bin():
    genes = pd.DataFrame({"correlation": np.linspace(0, 1, 21), "confirmed": [0] * 11 + [1] * 10})
    model = validation.NetworkModel().fit(genes)
    new_genes = pd.DataFrame({"correlation": [-9, 0, 0.5, 1, 9, np.nan]})
    low_probability, *probabilities, missing_probability = model.predict(new_genes)["probability"]
    assert probabilities == [low_probability, low_probability, probabilities[2], probabilities[2]]
    assert 0 < low_probability < missing_probability < probabilities[2] < 1


def test_threshold_and_bins_change_the_network(validation_measurements):
    tested = validation.tabulate(validation_measurements).dropna(subset="passed")
    sizes = [
        len(validation.NetworkModel(threshold=threshold).fit(tested).network_.edges)
        for threshold in (1, 10, 1e12)
    ]
    assert sizes[0] > sizes[1] > sizes[2] == 0
    assert len(validation.NetworkModel(bins=5).fit(tested).cuts_["correlation"]) == 4
    with pytest.raises(InputError, match="2 to 5, got 50"):
        validation.NetworkModel(bins=50).fit(tested)
    with pytest.raises(InputError, match="at least 1"):
        validation.NetworkModel(threshold=0.5).fit(tested)
