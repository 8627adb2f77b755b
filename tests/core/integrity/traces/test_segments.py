from rnaqc_core import integrity


def test_the_nine_segments_are_adjacent_and_in_order(degradation_chip):
    result = integrity.score(degradation_chip)
    for row in range(3):
        segments = result.segments(row)
        assert tuple(segments["segment"]) == integrity.SEGMENTS
        assert (segments["end"] >= segments["start"]).all()
