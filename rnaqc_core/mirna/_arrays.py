"""The raw measurements of a set of arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from rnaqc_core.errors import InputError, format_items


@dataclass(frozen=True, repr=False)
class Arrays:
    """Arrays of one design, as the scanner measured them (linear scale).

    Attributes
    ----------
    targets
        One row per sample: ``group``, ``subject`` if there is one, and the
        other columns of the targets table, as text.
    control_type
        Per gene: 0 for a miRNA, -1 for a negative control, 1 for another control.
    total
        Agilent's background-subtracted total gene signal, genes x samples.
    detected
        Agilent's detection calls, genes x samples.
    intensity
        Raw signal, features x samples, indexed by ``mirna`` and ``probe``.
    positions
        ``row`` and ``col`` of each feature, in the order of `intensity`.
    scanner
        Per sample, the scanner's settings and statistics, under Agilent's names.
    extra
        Further columns requested from :func:`read`, each features x samples.
    notes
        The reader's warnings, such as a skipped file or a substituted column.
    paths
        The files that were read.
    first_file_without
        For ``"total"`` or ``"intensity"``, if that table is ``None``, the first file without it.
    name
        The label of the study in figures and messages.
    is_simulated
        Whether any value is simulated, including a simulated fault on real arrays.
    geo_series
        The GEO series that was read, or with which the source's file name starts.
    group_column, subject_column
        The column of the targets table, or the GEO characteristic, that was used for each role.
    substitutions
        Those `notes` that report a substitute for a missing column.

    Notes
    -----
    A table that the files do not hold is ``None``: GeneView files, for one,
    have no `intensity`.
    """

    targets: pd.DataFrame
    control_type: pd.Series
    total: pd.DataFrame | None = None
    detected: pd.DataFrame | None = None
    intensity: pd.DataFrame | None = None
    positions: pd.DataFrame | None = None
    scanner: pd.DataFrame = field(default_factory=pd.DataFrame)
    extra: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    paths: tuple[Path, ...] = ()
    first_file_without: Mapping[str, str] = field(default_factory=dict)
    name: str = "the arrays"
    is_simulated: bool = False
    geo_series: str | None = None
    group_column: str | None = None
    subject_column: str | None = None
    substitutions: tuple[str, ...] = ()

    @property
    def samples(self) -> pd.Index:
        """The samples' names, in the order of every table's columns."""
        return self.targets.index

    @property
    def groups(self) -> pd.Series:
        """Each sample's group, or NaN if it has none."""
        return self.targets["group"]

    @property
    def mirnas(self) -> pd.Index:
        """The genes that are not controls."""
        return self.control_type.index[self.control_type == 0]

    def get_negative_features(self) -> pd.DataFrame:
        """Return the raw signal of the negative controls.

        Returns
        -------
        pandas.DataFrame
            Features x samples.
        """
        intensity = self.require_intensity("the negative controls' signal")
        negatives = self.control_type.index[self.control_type == -1]
        return intensity.loc[intensity.index.isin(negatives, level="mirna")]

    def require_intensity(self, purpose: str, *, remedy: str = "") -> pd.DataFrame:
        """Return `intensity`, or raise InputError if the files have none.

        Parameters
        ----------
        purpose
            The step that needs it, for the error message.
        remedy
            An alternative to suggest in that message.

        Returns
        -------
        pandas.DataFrame
            Raw signal, features x samples.
        """
        if self.intensity is None:
            source = self.first_file_without.get("intensity", self.name)
            raise InputError(
                f"{source}: {purpose} needs each feature's "
                "signal (ProbeName with gMeanSignal or gMedianSignal), and this file, like any "
                "GeneView file, has none" + (f"; {remedy}" if remedy else "")
            )
        return self.intensity

    def require_total(self, purpose: str) -> pd.DataFrame:
        """Return `total`, or raise InputError if the files have none.

        Parameters
        ----------
        purpose
            The step that needs it, for the error message.

        Returns
        -------
        pandas.DataFrame
            Total gene signal, genes x samples.
        """
        if self.total is None:
            raise InputError(
                f"{self.first_file_without.get('total', self.name)}: {purpose} needs the column "
                "gTotalGeneSignal, which is missing; the methods rma and rma-bg work without it"
            )
        return self.total

    def select(self, samples: Iterable[str]) -> Arrays:
        """Select samples by name.

        Parameters
        ----------
        samples
            The samples, in the order that the result will have.

        Returns
        -------
        Arrays
            The selected arrays.
        """
        selected_samples = self._validate_samples(samples)

        def select_columns(table: pd.DataFrame | None) -> pd.DataFrame | None:
            return None if table is None else table[selected_samples]

        return replace(
            self,
            targets=self.targets.loc[selected_samples],
            total=select_columns(self.total),
            detected=select_columns(self.detected),
            intensity=select_columns(self.intensity),
            scanner=self.scanner.reindex(selected_samples),
            extra={name: table[selected_samples] for name, table in self.extra.items()},
        )

    def drop(self, samples: Iterable[str]) -> Arrays:
        """Exclude samples by name.

        Parameters
        ----------
        samples
            The samples to exclude. At least one must remain.

        Returns
        -------
        Arrays
            The remaining arrays.
        """
        dropped_samples = self._validate_samples(samples)
        if len(dropped_samples) == len(self.samples):
            raise InputError(f"{self.name}: cannot exclude every sample")
        return self.select(self.samples.drop(dropped_samples)) if dropped_samples else self

    def _validate_samples(self, samples: Iterable[str]) -> list[str]:
        """Return the unique names in `samples`, or raise InputError if one does not exist."""
        names = [samples] if isinstance(samples, str) else list(dict.fromkeys(samples))
        if unknown_samples := [name for name in names if name not in self.samples]:
            raise InputError(
                f"{self.name}: no sample {unknown_samples[0]}; there are "
                f"{format_items(self.samples, max_items=12)}"
            )
        return names

    def __repr__(self) -> str:
        feature_count = "no" if self.intensity is None else f"{len(self.intensity):,}"
        return (
            f"<{self.name}: {len(self.samples)} arrays in {self.groups.nunique()} group(s), "
            f"{len(self.mirnas):,} miRNAs, {feature_count} features>"
        )
