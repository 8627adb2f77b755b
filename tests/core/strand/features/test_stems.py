import pytest
import RNA

from rnaqc_core.strand._alignment import encode_rows
from rnaqc_core.strand.features import _stems


def test_the_stem_scan_finds_a_planted_hairpin_with_viennarnas_stacking_energy():
    sequence = "A" * 15 + "GCGGUCC" + "AAAAA" + "GGGCCGC" + "A" * 9
    stems = _stems.find_stems(encode_rows([sequence] * 2))
    assert stems.left.tolist() == list(range(15, 22))
    assert stems.right.tolist() == list(range(33, 26, -1))
    compound = RNA.fold_compound(sequence)
    stacks = sum(compound.eval_int_loop(i + 1, 49 - i, i + 2, 48 - i) for i in range(15, 21))
    assert stems.strength[0] == pytest.approx(-(stacks + _stems._LOOP_COST[1].item()) / 100)
