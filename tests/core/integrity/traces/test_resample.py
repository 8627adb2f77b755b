from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import integrity

DAMAGE = st.floats(0, 1)
SEEDS = st.integers(0, 10_000)


@given(damage=DAMAGE, seed=SEEDS, stretch=st.floats(0.89, 1.24), concentration=st.floats(20, 2000))
def test_the_marker_is_found_from_20_to_28_seconds_without_a_ladder(
    damage, seed, stretch, concentration
):
    chip = integrity.simulate_chip(
        [damage], seed=seed, stretch=stretch, concentration=concentration
    )
    assert integrity.find_marker(chip.lanes[0].trace) == pytest.approx(22.5 * stretch, rel=0.035)


def test_the_first_valid_ladder_is_used(degradation_chip):
    blank_lanes = integrity.simulate_chip([0], faults={"Sample 1": "blank"}).lanes
    result = integrity.score(
        replace(degradation_chip, ladder_lanes=blank_lanes + degradation_chip.ladder_lanes)
    )
    pd.testing.assert_frame_equal(result.table, integrity.score(degradation_chip).table)


def test_align_yields_a_typed_failure_that_is_also_a_string(degradation_chip):
    faulty_lanes = integrity.simulate_chip([0], faults={"Sample 1": "no marker"}).lanes
    no_trace, no_marker = integrity.align(
        replace(degradation_chip, lanes=(integrity.Lane(), *faulty_lanes))
    )
    assert no_trace is integrity.AlignmentFailure.NO_TRACE
    assert no_marker is integrity.AlignmentFailure.NO_MARKER
    assert no_marker == "no lower marker found"
    assert (no_trace.is_lane_fault, no_marker.is_lane_fault) == (False, True)
