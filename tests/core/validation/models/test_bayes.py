from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import validation


def test_a_state_unseen_in_training_keeps_a_probability():
    # pgmpy issue 1532
    states = pd.DataFrame({"a": [0] * 10 + [2] * 10, "b": [0] * 10 + [1] * 10, "c": 0})
    network = validation.learn_network(states, n_states={"a": 3})
    assert network.predict(pd.DataFrame({"a": [1]}), "b").item() == 0.5
    assert network.tables["c"].tolist() == pytest.approx([20.5 / 21, 0.5 / 21])


@given(st.integers(0, 999), st.lists(st.integers(-1, 1), min_size=3, max_size=3))
def test_unobserved_parents_are_summed_out(seed, evidence):
    # pomegranate issue 591; the oracle adds up the whole joint distribution.
    generator = np.random.default_rng(seed)
    states = pd.DataFrame(generator.integers(2, size=(12, 5)), columns=list("abcde"))
    parents = {"b": "a", "c": "ab", "d": "ac", "e": "bd"}
    network = validation.learn_network(states, parents=parents)
    mass = np.zeros(2)
    for values in product(range(2), repeat=5):
        row = dict(zip("abcde", values, strict=True))
        if all(state in (-1, row[name]) for name, state in zip("abc", evidence, strict=True)):
            cells = [network.tables[n][*(row[p] for p in parents.get(n, "") + n)] for n in row]
            mass[row["e"]] += np.prod(cells)
    actual = network.predict(pd.DataFrame([evidence], columns=list("abc")), "e")
    assert actual.item() == pytest.approx(mass[1] / mass.sum())


def test_a_constant_variable_is_never_a_parent():
    states = pd.DataFrame({"flat": 0, "a": [0, 1] * 9, "b": [0, 1] * 9})
    assert validation.learn_network(states, threshold=1).parents["b"] == ("a",)
