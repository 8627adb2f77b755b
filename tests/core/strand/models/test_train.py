from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

from rnaqc_core import strand
from rnaqc_core.errors import InputError
from rnaqc_core.strand.models import _train
from rnaqc_core.strand.models._training_set import build_training_set
from tests.fixtures.strand import (
    simulate_family,
)


@pytest.fixture
def short_training(monkeypatch):
    monkeypatch.setattr("rnaqc_core.strand.models._fit._STEP_COUNT", 60)


@pytest.mark.parametrize("design", ["default", "fast"])
def test_a_retrained_model_learns_the_families_and_round_trips(tmp_path, short_training, design):
    model = strand.train(map(simulate_family, range(24)), model=design, per_family=2, jobs=1)
    test_families = [simulate_family(number) for number in range(100, 120)]
    table = strand.score(test_families, model=model).table
    assert (table["d"] > 0).mean() >= 0.9
    assert (strand.score(test_families, model=design).table["d"] > 0).mean() <= 0.5
    assert not model.is_shipped
    model.save(tmp_path / "model.npz")
    pd.testing.assert_frame_equal(
        strand.score(test_families, model=tmp_path / "model.npz").table, table
    )


def test_insufficient_training_data_is_rejected():
    families = [simulate_family(number) for number in range(12)]
    one_clan = [replace(family, tags={"CL": "CL1"}) for family in families]
    with pytest.raises(InputError, match="at least 10 unrelated families, and 1 gave"):
        strand.train(one_clan, model="fast", per_family=1)
    with pytest.raises(InputError, match="no family gave an alignment"):
        strand.train([strand.Alignment("x", ["ACGU" * 20])])


def test_cross_validation_excludes_each_group_from_exactly_one_fit(monkeypatch, short_training):
    groups = {f"family{number}": f"group{number // 2}" for number in range(40)}
    training_set = build_training_set(
        map(simulate_family, range(40)), design="fast", groups=groups, per_family=1
    )
    training_groups = []
    monkeypatch.setattr(
        _train,
        "fit_model",
        lambda subset: (
            training_groups.append(set(subset.labels["group"])) or strand.load_model("fast")
        ),
    )
    _train.cross_validate(training_set, training_set)
    exclusion_counts = Counter(
        group for fit_groups in training_groups for group in set(groups.values()) - fit_groups
    )
    assert exclusion_counts == Counter(set(groups.values()))


def test_train_accepts_a_path(tmp_path, short_training):
    families = [simulate_family(number) for number in range(12)]
    strand.write(families, tmp_path / "families.sto")
    actual = strand.train(tmp_path / "families.sto", model="fast", per_family=1, jobs=1)
    expected = strand.train(families, model="fast", per_family=1, jobs=1)
    assert actual.min_structured == expected.min_structured
