import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import parallel, strand
from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import decode_rows
from tests.fixtures.strand import (
    ALIGNMENT_TEXTS,
)


@st.composite
def generate_alignment(draw):
    """Generate related rows of any shape, with gaps, N and skewed composition."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    shape = draw(st.integers(1, 9)), draw(st.sampled_from([1, 39, 40, 41, 77, 130, 401, 650]))
    ancestor = rng.choice(4, shape[1], p=rng.dirichlet([draw(st.sampled_from([0.1, 20]))] * 4))
    is_mutated = rng.random(shape) < draw(st.sampled_from([0, 0.1, 0.4, 0.9]))
    codes = np.where(is_mutated, rng.choice(6, shape, p=[0.15] * 4 + [0.38, 0.02]), ancestor)
    return strand.Alignment("generated", decode_rows(codes))


@pytest.mark.parametrize("model", ["default", "fast"])
@given(alignment=generate_alignment())
def test_the_reverse_complement_gives_exactly_minus_d(model, alignment):
    table = strand.score([alignment, alignment.mirror()], model=model).table
    (d, structured, note), mirror_row = table[["d", "structured", "note"]].to_numpy()
    np.testing.assert_array_equal([-d, structured], mirror_row[:2].astype(float))
    assert note == mirror_row[2]
    assert abs(d) <= 1 or note


def test_a_palindrome_has_no_direction(trna_alignment):
    rows = [
        row + other
        for row, other in zip(trna_alignment.rows, trna_alignment.mirror().rows, strict=True)
    ]
    assert strand.score(strand.Alignment("both", rows)).table["d"].item() == 0


@pytest.mark.parametrize("model", strand.MODELS)
def test_the_order_of_rows_does_not_matter(trna_alignment, model):
    table = strand.score(
        [trna_alignment, strand.Alignment("x", trna_alignment.rows[::-1])], model=model
    ).table
    assert table["d"][0] == pytest.approx(table["d"][1], abs=1e-4)


def test_examples_are_called_on_their_annotated_strand(strand_examples):
    calls = strand.score(strand_examples.values()).call().set_index("id")
    assert set(calls.filter(like="_sense", axis=0)["strand"]) == {"+"}
    # One of the two tRNA samples is too nearly symmetric to get a call.
    assert "".join(sorted(calls.filter(like="_antisense", axis=0)["strand"])) == "---."
    assert calls.filter(like="_shuffled", axis=0)["structured"].max() < 0.5


@pytest.mark.parametrize("model", strand.MODELS)
def test_an_alignment_that_cannot_pair_gets_finite_scores(model):
    table = strand.score(strand.Alignment("A", ["A" * 45] * 2), model=model).table
    assert np.isfinite(table[["d", "structured"]]).all(axis=None)


def test_no_alignments_give_an_empty_table():
    scores = strand.score([])
    assert scores.call().empty
    assert scores.loci().empty


def test_the_number_of_jobs_does_not_change_the_result(monkeypatch):
    monkeypatch.setattr(parallel, "_SERIAL_SECONDS", 0)
    expected, actual = (
        strand.score(strand.simulate_screen(8), windows=True, jobs=jobs).table for jobs in (1, 2)
    )
    pd.testing.assert_frame_equal(expected, actual, check_exact=True)


def test_screen_reads_its_input_lazily():
    blocks = strand.simulate_screen(10**9)
    assert len(next(strand.screen(blocks, model="fast", windows=True, jobs=1)).table) > 0


def test_viennarna_issue_12_letter_case_and_gap_marks_change_nothing(trna_alignment):
    variant_rows = [row.lower().replace("u", "t").replace("-", ".") for row in trna_alignment.rows]
    table = strand.score(
        [
            trna_alignment,
            strand.Alignment(trna_alignment.id, variant_rows, file=trna_alignment.file),
        ]
    ).table
    assert table.iloc[0].equals(table.iloc[1])
    assert strand.consensus(strand.Alignment("x", variant_rows)).strands.equals(
        strand.consensus(trna_alignment).strands
    )


def test_rnaz_issue_2_a_tiny_block_without_header_or_source_size(write_alignment_file):
    rows = "".join(f"s species{number}.x 154000 10 + 0 GGCAGUGCUC\n" for number in range(10))
    (row,) = (
        strand.score(strand.read(write_alignment_file(f"a score=0\n{rows}"))).call().itertuples()
    )
    assert (row.strand, row.note) == (".", "shorter than 40 columns")


@pytest.mark.parametrize("convert", [str, lambda path: path, lambda path: [path], strand.read])
def test_score_and_screen_accept_paths_and_the_result_of_read(strand_examples, convert):
    path = strand.example_file()
    expected = strand.score(strand_examples.values(), model="fast").table
    pd.testing.assert_frame_equal(strand.score(convert(path), model="fast").table, expected)
    parts = strand.screen(convert(path), model="fast")
    pd.testing.assert_frame_equal(strand.Scores.join(parts).table, expected)


def test_paths_are_labelled_together_and_may_be_mixed_with_alignments(tmp_path, trna_alignment):
    paths = [tmp_path / directory / "gene.fa" for directory in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(ALIGNMENT_TEXTS["fasta"])
    table = strand.score([*paths, trna_alignment], model="fast").table
    assert table["id"].tolist() == ["a/gene", "b/gene", "tRNA_sense"]


def test_screen_streams_a_path(write_alignment_file, monkeypatch):
    monkeypatch.setattr("rnaqc_core.strand._score._YIELD_INTERVAL_SECONDS", -1)
    monkeypatch.setattr("rnaqc_core.strand._score._MAX_BATCH_LETTERS", 0)
    path = write_alignment_file(3 * ALIGNMENT_TEXTS["stockholm"] + "not a valid line\n")
    parts = strand.screen(path, model="fast", jobs=1)
    assert next(parts).table["id"].tolist() == ["first"]
    with pytest.raises(InputError, match="expected a name and a sequence"):
        list(parts)


def test_other_input_types_are_rejected():
    with pytest.raises(InputError, match="expected file paths or Alignment objects, got list"):
        strand.score([["ACGU", "ACGU"]])


def test_scoring_with_shipped_models_imports_neither_scikit_learn_nor_scipy():
    code = (
        "import sys; from rnaqc_core import strand\n"
        "alignment = next(strand.read(strand.example_file()))\n"
        "for model in strand.MODELS: strand.score(alignment, model=model, jobs=1).call()\n"
        "print({'sklearn', 'scipy'} & set(sys.modules))"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert process.stdout.strip() == b"set()"


@pytest.mark.parametrize("source", [None, pd.DataFrame({"a": [1]})])
def test_a_table_or_none_is_not_read_as_paths(source):
    with pytest.raises(InputError, match=f"got {type(source).__name__}"):
        strand.score(source)
