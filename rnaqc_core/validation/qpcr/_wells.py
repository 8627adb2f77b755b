"""Read a qPCR file of any supported format into one row per well."""

from collections.abc import Collection
from typing import Literal

import pandas as pd

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError
from rnaqc_core.validation.qpcr._long import read_long
from rnaqc_core.validation.qpcr._plate_layout import apply_layout
from rnaqc_core.validation.qpcr._rdml import is_rdml, read_rdml
from rnaqc_core.validation.qpcr._wide import read_wide

_CONTROL_TASK_PATTERN = r"(?i)ntc|nrt|nac|ntp|std|standard|neg|no[ -]?(rt|template)|blank"
_FIELDS = ["plate", "well", "sample", "target", "task", "value"]


def read_wells(
    source: tables.TableLike,
    *,
    layout: tables.TableLike | None = None,
    prefer: Literal["cq", "delta", "quantity"] = "cq",
    samples: Collection[str] = (),
) -> pd.DataFrame:
    """Read a qPCR file without normalising it, with one row per well and target.

    Wells that the software omits are left out, and so are empty cells in a wide table, or in one
    that marks undetected wells with a word. A well without a target takes its dye's name.

    Parameters
    ----------
    source
        An instrument's export (text, Excel or RDML), a long table with sample, target and Cq
        columns, or a table of genes by samples.
    layout
        A table of ``well`` with ``sample``, ``target`` or both, for exports that do not name them.
    prefer
        The column to read where a table has several: Cq, ΔCq (in a plain table) or quantities.
    samples
        Names from the design. A wide table's column that matches one is always a sample.

    Returns
    -------
    pandas.DataFrame
        ``plate`` (numbered by sheet, section, run or plate column), ``well``, ``sample``,
        ``target``, ``task``, ``value`` (NaN if not detected), ``is_cq`` (whether the header says
        so), ``invalid`` (by the software's call) and ``control`` (standards and blanks).

    Examples
    --------
    >>> table = pd.DataFrame({"Well": ["A1", "A2"], "Sample": "s1", "Cq": [25.5, "Undetermined"]})
    >>> read_wells(table)["value"].tolist()
    [25.5, nan]
    """
    name = tables.name_of(source, "the qPCR table")
    source = files.copy_pipe(source)
    if not isinstance(source, pd.DataFrame) and is_rdml(source):
        wells = read_rdml(source).assign(is_cq=True)
    else:
        long_wells = read_long(source, name, prefer)
        wells = read_wide(source, name, samples) if long_wells is None else long_wells
    wells = wells.reindex(columns=[*_FIELDS, "is_cq", "invalid"])
    wells = wells.astype(dict.fromkeys(_FIELDS[:-1], "str")).assign(invalid=wells["invalid"] == 1)
    if wells["value"].isna().all():
        raise InputError(f"{name}: holds no Cq values; export the results after analysing the run")
    wells["well"] = tables.normalize_wells(wells["well"])
    wells["plate"] = wells["plate"].factorize(use_na_sentinel=False)[0] + 1
    if layout is not None:
        wells = apply_layout(wells, layout, name)
    return wells.assign(control=wells["task"].str.match(_CONTROL_TASK_PATTERN)).reset_index(
        drop=True
    )
