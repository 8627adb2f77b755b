import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from rnaqc_core import mirna

matrices = hnp.arrays(
    float, hnp.array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(1, 30)
)


@given(matrices, st.randoms())
def test_quantile_normalisation_preserves_ranks_in_any_order(values, random):
    table = pd.DataFrame(values)
    shuffled = table.sample(frac=1, random_state=random.randrange(99)).iloc[:, ::-1]
    normalised = mirna.normalise_quantiles(table)
    assert_frame_equal(
        mirna.normalise_quantiles(shuffled), normalised, check_like=True, check_index_type=False
    )
    for name, column in table.items():
        assert normalised[name][column.sort_values().index].is_monotonic_increasing


def test_ties_take_the_value_at_their_average_rank():
    table = pd.DataFrame({"a": [1, 1, 1, 9], "b": [1, 3, 11, 21]})
    assert mirna.normalise_quantiles(table)["a"].tolist() == [2, 2, 2, 15]


def test_an_array_with_nan_is_interpolated():
    table = pd.DataFrame({"a": [1, np.nan, 5], "b": [3, 5, 7]})
    assert_allclose(mirna.normalise_quantiles(table), [[2, 2], [np.nan, 4], [6, 6]])
