"""Assign items to cross-validation folds.

The shipped models and their measured accuracy depend on these exact assignments, which
scikit-learn's splitters do not reproduce.
"""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray


def assign_folds(item_count: int, fold_count: int, *, seed: int) -> NDArray[np.intp]:
    """Assign items at random to folds of equal size.

    Parameters
    ----------
    item_count, fold_count
        The number of items and of folds.
    seed
        The seed of the permutation.

    Returns
    -------
    numpy.ndarray
        The fold index of each item.
    """
    return np.random.default_rng(seed).permutation(item_count) % fold_count


def assign_stratified_folds(
    labels: ArrayLike, fold_count: int, *, generator: np.random.Generator
) -> NDArray[np.intp]:
    """Assign items at random to folds that each have the same share of every label.

    Parameters
    ----------
    labels
        The class of each item.
    fold_count
        The number of folds.
    generator
        The source of randomness; repeated calls give different assignments.

    Returns
    -------
    numpy.ndarray
        The fold index of each item.
    """
    order = np.lexsort([generator.random(np.size(labels)), np.asarray(labels)])
    return np.argsort(order) % fold_count


def assign_folds_by_hash(groups: Iterable[str], fold_count: int) -> NDArray[np.intp]:
    """Assign items to folds by group name, so that a group's fold is the same in any data set.

    Parameters
    ----------
    groups
        The group name of each item.
    fold_count
        The number of folds.

    Returns
    -------
    numpy.ndarray
        The fold index of each item.
    """
    return np.array([zlib.crc32(group.encode()) % fold_count for group in groups], dtype=np.intp)


def build_training_masks(folds: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Mark the items that each fold's model is trained on.

    Parameters
    ----------
    folds
        The fold index of each item.

    Returns
    -------
    numpy.ndarray
        Non-empty folds by items; false for the items of the fold itself.
    """
    return np.asarray(folds != np.unique(folds)[:, None])
