import numpy as np
import pytest
import RNA

from rnaqc_core.strand._alignment import encode_rows
from rnaqc_core.strand.features._descriptors import (
    DESCRIPTOR_COLUMNS,
    compute_descriptors,
    compute_z_scores,
)


@pytest.mark.parametrize(
    "sequence",
    [
        "GGGCGCAAGCCUAAGGCUCGAAAGAGCAUUACGGC",
        "AUUAUAUAAUUUAAAGAUAUUUAAAUUAUAUAAUUCAUUAAUAUAUUUAUAGAUAUUAAA",
        "GGGCGCAAGCCUAAGGCUCGAAAGAGCAUUACGGCAUCGAUUAGCAUGCAUCGAUUAGCA",
    ],
    ids=["too short", "too AU-rich", "in the regression's range"],
)
def test_z_scores_agree_with_real_shuffles(sequence):
    rng, energy = np.random.default_rng(7), RNA.fold(sequence)[1]
    shuffles = [RNA.fold("".join(rng.permutation(list(sequence))))[1] for _ in range(200)]
    expected = (energy - np.mean(shuffles)) / np.std(shuffles)
    # 50 shuffles leave the SD 10% uncertain, and the mean 0.15 SD.
    assert compute_z_scores([sequence], np.array([energy])) == pytest.approx(
        [expected], rel=0.25, abs=0.4
    )


def test_the_papers_descriptors_are_those_of_rnafold_and_rnaalifold(trna_alignment):
    descriptors = dict(
        zip(
            DESCRIPTOR_COLUMNS,
            compute_descriptors([encode_rows(trna_alignment.rows)])[0],
            strict=True,
        )
    )
    for direction, rows in (("plus", trna_alignment.rows), ("minus", trna_alignment.mirror().rows)):
        mean = np.mean([RNA.fold(row.replace("-", ""))[1] for row in rows])
        energy = RNA.alifold(list(rows))[1]
        actual = [descriptors[f"{name}_{direction}"] for name in ("meanmfe", "consmfe", "sci")]
        assert actual == pytest.approx([mean, energy, energy / mean])
