from dataclasses import replace

import pytest

from rnaqc_core import strand
from rnaqc_core.errors import InputError
from rnaqc_core.strand.features import _extract
from rnaqc_core.strand.models._model import CASCADE_THRESHOLD


def test_the_fast_model_never_folds_and_the_default_only_below_the_threshold(
    strand_examples, monkeypatch
):
    fold_calls, fold = [], _extract.fold_consensus
    monkeypatch.setattr(
        _extract, "fold_consensus", lambda codes: fold_calls.append(1) or fold(codes)
    )
    scan_d = strand.score(strand_examples.values(), model="fast", jobs=1).table["d"]
    assert not fold_calls
    strand.score(strand_examples.values(), jobs=1)
    assert (
        0
        < len(fold_calls)
        == 2 * (scan_d.abs() <= CASCADE_THRESHOLD).sum()
        < 2 * len(strand_examples)
    )


def test_an_unknown_model_is_rejected(trna_alignment, write_alignment_file):
    with pytest.raises(InputError, match="default, fast, paper or a saved model's file"):
        strand.score(trna_alignment, model="quick")
    with pytest.raises(InputError, match=r"invalid or truncated.*'strand model'"):
        strand.load_model(write_alignment_file("text"))


@pytest.mark.parametrize("design", strand.MODELS)
def test_is_shipped_is_restored_from_model_and_score_files(tmp_path, design):
    shipped_model = strand.load_model(design)
    assert shipped_model.is_shipped
    first_stage, *other_stages = shipped_model.stages
    structure = replace(first_stage.structure, form=2 * first_stage.structure.form)
    stages = (replace(first_stage, structure=structure), *other_stages)
    modified_model = replace(shipped_model, stages=stages)
    assert not modified_model.is_shipped
    for model in (shipped_model, modified_model):
        model.save(tmp_path / "model.npz")
        strand.score([], model=model).save(tmp_path / "scores.npz")
        assert strand.load_model(tmp_path / "model.npz").is_shipped is model.is_shipped
        assert strand.load_scores(tmp_path / "scores.npz").model.is_shipped is model.is_shipped
