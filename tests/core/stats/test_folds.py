import numpy as np

from rnaqc_core import stats


def test_each_item_is_held_out_of_exactly_one_fold():
    masks = stats.build_training_masks(stats.assign_folds(23, 5, seed=0))
    assert (~masks).sum(axis=0).tolist() == [1] * 23
    assert sorted((~masks).sum(axis=1)) == [4, 4, 5, 5, 5]


def test_stratified_folds_share_each_label_equally():
    labels = np.arange(40) < 10
    folds = stats.assign_stratified_folds(labels, 5, generator=np.random.default_rng(0))
    assert np.bincount(folds[labels]).tolist() == [2] * 5
    assert np.bincount(folds[~labels]).tolist() == [6] * 5


def test_a_groups_fold_does_not_depend_on_the_other_groups():
    groups = [f"family{index}" for index in range(30)]
    folds = stats.assign_folds_by_hash(groups, 5)
    assert stats.assign_folds_by_hash(groups[:9:-1], 5).tolist() == folds[:9:-1].tolist()
    assert set(folds) == set(range(5))
