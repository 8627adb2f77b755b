import sys

import kalign
import numpy as np
import pytest

from rnaqc_core import strand
from rnaqc_core.errors import RnaqcError
from rnaqc_core.strand._alignment import compute_mean_identity, encode_rows
from tests.fixtures.strand import (
    simulate_family,
)


def test_the_aligner_receives_both_strands_and_samples_are_sense(monkeypatch):
    family, is_sense_input, align = simulate_family(0), [], kalign.align
    sense = {row.replace("-", "") for row in family.rows}
    monkeypatch.setattr(
        kalign,
        "align",
        lambda rows, **k: is_sense_input.append(rows[0] in sense) or align(rows, **k),
    )
    samples = strand.sample_alignments(family, 60)
    assert 0.3 < np.mean(is_sense_input) < 0.7
    assert {row.replace("-", "") for alignment in samples for row in alignment.rows} == sense
    assert min(compute_mean_identity(encode_rows(alignment.rows)) for alignment in samples) >= 60
    assert samples == strand.sample_alignments(family, 60)


def test_sampling_without_kalign_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "kalign", None)
    with pytest.raises(RnaqcError, match="needs kalign-python"):
        strand.sample_alignments(simulate_family(0), 1)
