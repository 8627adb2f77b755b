"""Measure a training method's accuracy on held-out groups of lanes."""

import pandas as pd

from rnaqc_core.errors import check_choice
from rnaqc_core.integrity.models._train import Method, train


def cross_validate(
    table: pd.DataFrame, *, group: str = "laboratory", method: Method = "best", seed: int = 0
) -> pd.DataFrame:
    """Estimate each lane with a model that was selected and trained without the lane's group.

    Parameters
    ----------
    table
        A feature table with ``vendor_rin``, from `public_lanes` or `features`.
    group
        The column whose groups are held out in turn.
    method, seed
        As for `train`.

    Returns
    -------
    pandas.DataFrame
        `table` with ``rin``, ``rin_low``, ``rin_high`` and the name of each fold's ``model``. The
        estimates are NaN for withheld lanes.
    """
    check_choice("group", group, list(table.columns))
    estimates = []
    for name, test_lanes in table[table["withheld"] == ""].groupby(group):
        model = train(table[table[group] != name], method=method, group=group, seed=seed)
        estimates.append(model.predict(test_lanes).assign(model=model.name))
    return table.join(pd.concat(estimates))


def accuracy(estimates: pd.DataFrame, *, by: str = "laboratory") -> pd.DataFrame:
    """Compare cross-validated estimates with the vendor's RIN.

    Parameters
    ----------
    estimates
        The table from `cross_validate`.
    by
        The column to group by. A last row, ``all``, covers all lanes.

    Returns
    -------
    pandas.DataFrame
        The number of ``lanes``, of digitised traces (``pictures``) and of ``scored`` lanes; the
        ``mae``, ``mse`` and ``bias`` of the scored lanes; and the fraction of them whose label lies
        in the interval (``covered``).
    """
    label = estimates["vendor_rin"]
    error = estimates["rin"] - label
    is_covered = label.between(estimates["rin_low"], estimates["rin_high"])
    counts = {"lanes": 1, "pictures": estimates["approximate"], "scored": error.notna()}
    means = {"mae": error.abs(), "mse": error**2, "bias": error}
    means["covered"] = is_covered.astype(float).where(error.notna())
    lanes = pd.DataFrame({by: estimates[by]} | counts | means)
    groups = pd.concat([lanes, lanes.assign(**{by: "all"})]).groupby(by, sort=False)
    return groups[list(counts)].sum().join(groups[list(means)].mean())
