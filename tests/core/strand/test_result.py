from dataclasses import replace

import pandas as pd
import pytest

from rnaqc_core import strand
from rnaqc_core.errors import InputError
from rnaqc_core.results import Result
from tests.fixtures.strand import (
    RANDOM_GENOME,
)


def test_the_cutoff_is_exclusive_and_validated(trna_alignment):
    scores = strand.score(trna_alignment)
    d = scores.table["d"].item()
    assert [scores.call(c)["strand"].item() for c in (d - 1e-9, d, 1)] == ["+", ".", "."]
    for cutoff in (-0.1, 1.5, float("nan")):
        with pytest.raises(InputError, match=r"cutoff must be in \[0, 1\]"):
            scores.call(cutoff)


def test_an_alignment_that_is_clearly_unstructured_keeps_d_and_gets_no_call(strand_examples):
    shuffled = [
        strand.shuffle(alignment, seed=seed)
        for alignment in strand_examples.values()
        for seed in range(4)
    ]
    scores = strand.score(shuffled, model="fast")
    calls = scores.call(0.0)
    is_unstructured = calls["structured"] < scores.model.min_structured
    assert is_unstructured.any()
    assert calls["d"].notna().all()
    assert ((calls["strand"] == ".") == is_unstructured).all()
    assert (calls["note"].str.contains("no call") == is_unstructured).all()
    assert f"{is_unstructured.sum()} not structured" in scores.summary(0.0)


def test_rnacode_issue_4_the_genomic_strand_follows_the_reference_row(trna_alignment):
    forward = replace(trna_alignment, placement=strand.Placement("chr1", 10, 82))
    on_minus = replace(trna_alignment, placement=strand.Placement("chr1", 10, 82, "-"))
    calls = strand.score([forward, forward.mirror(), on_minus, on_minus.mirror()]).call()
    assert "".join(calls["strand"]) == "+-+-"
    assert "".join(calls["genomic_strand"]) == "++--"


def test_most_structured_returns_the_window_rows_that_were_scored(trna_alignment):
    masked = RANDOM_GENOME[: trna_alignment.columns].lower()
    placement = strand.Placement("chr1", 0, trna_alignment.columns)
    block = strand.Alignment("x", [*trna_alignment.rows[:3], masked], placement=placement)
    (window,) = strand.score(block, windows=True).most_structured([block], 1).values()
    unmasked = strand.Alignment("x", trna_alignment.rows[:3])
    assert strand.consensus(window).strands.equals(strand.consensus(unmasked).strands)


@pytest.mark.parametrize("windows", [False, True])
def test_saved_scores_round_trip_exactly(tmp_path, trna_alignment, windows):
    alignments = [
        replace(trna_alignment, id="007"),
        strand.Alignment("NA", []),
        *strand.simulate_screen(1),
    ]
    scores = strand.score(alignments, model="fast", windows=windows, step=60)
    scores.save(tmp_path / "scores.npz")
    loaded_scores = strand.load_scores(tmp_path / "scores.npz")
    pd.testing.assert_frame_equal(loaded_scores.call(), scores.call(), check_exact=True)
    assert (loaded_scores.sliding, loaded_scores.model.name) == (scores.sliding, "fast")


def test_scores_display_their_summary_and_table(trna_alignment):
    scores = strand.score(trna_alignment)
    assert isinstance(scores, Result)
    assert scores.summary() in scores._repr_html_()
    assert "<td>tRNA_sense</td>" in scores._repr_html_()


def test_most_structured_accepts_a_path():
    path = strand.example_file()
    scores = strand.score(path, model="fast")
    assert scores.most_structured(path, 3) == scores.most_structured(strand.read(path), 3)
