"""Two-class comparisons within a study, which most of the paper's experiments use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rnaqc_core.errors import InputError
from rnaqc_core.snr._snagee import polish
from rnaqc_core.snr._study import Study
from rnaqc_core.snr.datasets._shipped import EXAMPLES, example
from rnaqc_core.snr.io._read import read

MIN_CLASS_SIZE = 3
# SOURCE:LABEL, where SOURCE may start with a Windows drive letter.
_CONTRAST = re.compile(r"((?:[A-Za-z]:[/\\])?[^:]*):?(.*)")


@dataclass(frozen=True, eq=False)
class Contrast:
    """The largest class of a study's samples, against its other labelled samples.

    Attributes
    ----------
    study
        The study.
    label
        The sample label that defines the classes. Each side needs three or more samples.
    """

    study: Study
    label: str

    def __post_init__(self) -> None:
        majority_count, minority_count = len(self.majority_samples), len(self.minority_samples)
        if min(majority_count, minority_count) < MIN_CLASS_SIZE:
            raise InputError(
                f"{self.name}: needs {MIN_CLASS_SIZE} or more samples on each side, got "
                f"{majority_count} and {minority_count}"
            )

    @property
    def name(self) -> str:
        """The first word of the study's name, and the label."""
        return f"{self.study.name.split()[0]}: {self.label}"

    @cached_property
    def majority_samples(self) -> pd.Index:
        """The samples of the largest class."""
        labels = self.study.get_labels(self.label)
        return labels[labels.isin(labels.mode()[:1])].index

    @cached_property
    def minority_samples(self) -> pd.Index:
        """The other labelled samples."""
        return self.study.get_labels(self.label).dropna().index.difference(self.majority_samples)

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """The polished values of the study."""
        return polish(self.study.values)


def read_contrasts(names: Sequence[str], **reading: Any) -> list[Contrast]:
    """Read the studies of several contrasts, each study once.

    Parameters
    ----------
    names
        Contrasts written as ``SOURCE:LABEL``. SOURCE is an example, a file or a GEO accession.
        LABEL is one of the study's sample labels, or a table of ``sample`` and ``group``.
    **reading
        Passed to :func:`rnaqc_core.snr.read`.

    Returns
    -------
    list of Contrast
        The contrasts, in the order of `names`.
    """
    studies: dict[str, Study] = {}
    contrasts = []
    for name in names:
        source, label = _CONTRAST.findall(name)[0]
        if source not in studies:
            studies[source] = example(source) if source in EXAMPLES else read(source, **reading)
        if Path(label).is_file():
            studies[source], label = studies[source].assign_groups(label), "group"
        contrasts.append(Contrast(studies[source], label))
    return contrasts
