import pytest

from rnaqc_core import strand
from rnaqc_core.errors import InputError


def test_consensus_shows_the_cloverleaf_and_swaps_with_the_mirror(trna_alignment):
    consensus = strand.consensus(trna_alignment)
    hairpin_count = consensus.strands.at["+", "structure"].replace(".", "").count("()")
    assert hairpin_count == 3
    assert (
        strand.consensus(trna_alignment.mirror()).strands.iloc[::-1].to_numpy().tolist()
        == consensus.strands.to_numpy().tolist()
    )
    assert len(consensus.bases) == 2 * trna_alignment.columns
    with pytest.raises(InputError, match="only one row"):
        strand.consensus(strand.Alignment("x", trna_alignment.rows[:1]))
