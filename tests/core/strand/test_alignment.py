import pytest

from rnaqc_core.strand._alignment import compute_mean_identity, encode_rows


def test_identity_is_pooled_over_pairs_and_ignores_shared_gaps():
    assert compute_mean_identity(encode_rows(["ACGU-", "ACG--", "AAGUA"])) == pytest.approx(
        100 * 8 / 14
    )
