from rnaqc_core import strand
from rnaqc_core.strand._alignment import encode_rows


def test_shuffling_keeps_columns_gaps_and_conservation(strand_examples):
    real = strand_examples["Vault_sense"]
    before, after = encode_rows(real.rows), encode_rows(strand.shuffle(real).rows)
    assert (before != after).mean() > 0.4
    assert sorted(map(bytes, before.T)) == sorted(map(bytes, after.T))
    assert ((before == 4) == (after == 4)).all()
    assert ((before == before[0]).all(axis=0) == (after == after[0]).all(axis=0)).all()


def test_a_simulated_window_keeps_the_middle_and_moves_the_ends(trna_alignment):
    windows = [strand.simulate_window(trna_alignment, seed=seed) for seed in range(12)]
    assert all(trna_alignment.rows[0][25:48] in alignment.rows[0] for alignment in windows)
    assert (
        min(alignment.columns for alignment in windows)
        < trna_alignment.columns
        < max(alignment.columns for alignment in windows)
    )
