from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import integrity
from rnaqc_core.integrity.io._digitise import digitise_plot


def test_a_digitised_trace_changes_the_estimate_by_under_0_3(degradation_chip):
    for lane, expected in zip(
        degradation_chip.lanes, integrity.score(degradation_chip).table["rin"], strict=True
    ):
        image = np.full((420, 780, 3), 255, np.uint8)
        image[20:340, 80:82] = (220, 0, 0)
        image[340:342, 80:745] = 0
        times = np.linspace(17, 70, 30_000)
        height = np.interp(times, lane.trace.time, lane.trace.signal / lane.trace.signal.max())
        rows, columns = 315 - 280 * height, 80 + (times - 17) / 53 * 664
        image[rows.round().astype(int), columns.round().astype(int)] = (170, 70, 70)
        trace, _ = digitise_plot(image, (17, 70))
        row = integrity.score(
            replace(degradation_chip, lanes=(replace(lane, trace=trace),))
        ).table.iloc[0]
        assert row["rin"] == pytest.approx(expected, abs=0.3)
        assert row["approximate"]
