import pytest

from rnaqc_core import strand
from rnaqc_core.strand._alignment import decode_rows, encode_rows
from rnaqc_core.strand._prepare import prepare_alignment


@pytest.mark.parametrize("model", strand.MODELS)
def test_an_unscorable_alignment_keeps_its_row(trna_alignment, model):
    cases = {
        "shorter than 40 columns": [row[:30] for row in trna_alignment.rows],
        "only one row": trna_alignment.rows[:1],
        "only one row; the others are mostly gaps or N": [
            trna_alignment.rows[0],
            "N" * trna_alignment.columns,
        ],
        "no bases, only gaps or N": ["-" * 60] * 3,
        "identity below 40%; are the rows aligned?": [
            trna_alignment.rows[0],
            trna_alignment.rows[0][::-1],
        ],
        "no window has two related rows": ["ACGU" * 150 + "-" * 600, "-" * 600 + "ACGU" * 150],
    }
    alignments = [strand.Alignment(*case) for case in cases.items()] + [
        strand.Alignment("empty", [])
    ]
    calls = strand.score(alignments, model=model).call()
    assert calls["note"].tolist() == [*cases, "no bases, only gaps or N"]
    assert calls["d"].isna().all()
    assert set(calls["strand"]) == {"."}


def test_the_first_row_and_five_distinct_rows_are_selected(trna_alignment):
    rows = [trna_alignment.rows[0]] * 500 + list(trna_alignment.rows[1:])
    selected_rows = decode_rows(prepare_alignment(encode_rows(rows)).codes)
    assert selected_rows[0] == trna_alignment.rows[0]
    assert set(selected_rows) == set(trna_alignment.rows)
    assert strand.score(strand.Alignment("x", rows)).table["note"].item().startswith("used 6 of")


def test_a_long_alignment_is_scored_in_windows(trna_alignment):
    (row,) = (
        strand.score(strand.Alignment("x", [row * 10 for row in trna_alignment.rows]))
        .call()
        .itertuples()
    )
    assert (row.strand, row.note) == ("+", "mean of 4 windows of 200 columns")
