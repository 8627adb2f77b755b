import numpy as np
import pytest

from rnaqc_core.integrity.datasets._simulate import compute_fragment_masses


def test_fragment_masses_match_a_monte_carlo_simulation():
    cuts = np.random.default_rng(0).random((20_000, 39)) < 0.05
    ends = np.flatnonzero(np.column_stack([cuts, np.ones(len(cuts), bool)]))
    fragment_lengths = np.diff(ends, prepend=-1)
    observed = np.bincount(fragment_lengths, weights=fragment_lengths)[1:] / fragment_lengths.sum()
    assert np.allclose(compute_fragment_masses(40, 0.05), observed, atol=0.005)
    assert compute_fragment_masses(5000, 0.001).sum() == pytest.approx(1)
