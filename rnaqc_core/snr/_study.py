"""The input of every score: an expression study with its sample labels."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import pandas as pd

from rnaqc_core import geo, tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.snr.io._groups import is_sample_label, match_groups, read_group_table

HUMAN = "Homo sapiens"
# Precedes the identifier of a row that matched no gene, so that it cannot equal an Entrez id.
UNMATCHED_PREFIX = "?"


class IdentifierKind(StrEnum):
    """The kind of identifier by which the rows of a table matched human genes.

    Attributes
    ----------
    ENTREZ
        NCBI Gene ids.
    ENSEMBL
        Ensembl gene ids, with or without a version.
    SYMBOL
        Official symbols, and aliases that belong to only one gene.
    """

    ENTREZ = "Entrez ids"
    ENSEMBL = "Ensembl ids"
    SYMBOL = "gene symbols"


@dataclass(frozen=True, eq=False)
class Study:
    """An expression study, ready to be scored.

    Attributes
    ----------
    name
        The study's name in results.
    values
        Log2 values, genes by samples. Human genes are named by their Entrez id, as text.
    samples
        The sample labels, one row per sample. A ``group`` column is used in scoring.
    species
        "Homo sapiens", another organism, or "" if the gene identifiers are not recognised.
    notes
        How the input was interpreted, in words.
    scale
        The scale of the input before its conversion to log2, whether stated or detected.
    identifier_kind
        How :func:`read` matched the rows to human genes; None if it did not.
    accessions
        The GEO series and data sets that the study comes from. The default is those in `name`.
    is_simulated
        Whether `values` contain a simulated fault.
    """

    name: str
    values: pd.DataFrame = field(repr=False)
    samples: pd.DataFrame = field(repr=False)
    species: str = HUMAN
    notes: tuple[str, ...] = ()
    scale: str = field(default="log2", repr=False)
    identifier_kind: IdentifierKind | None = field(default=None, repr=False)
    accessions: frozenset[str] = field(default=frozenset(), repr=False)
    is_simulated: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        if not self.accessions:
            object.__setattr__(self, "accessions", geo.find_study_accessions(str(self.name)))

    def get_labels(self, name: str) -> pd.Series:
        """Return one column of `samples`.

        Parameters
        ----------
        name
            The column's name, in any letter case.

        Returns
        -------
        pandas.Series
            The label of each sample.
        """
        if name in self.samples:
            return self.samples[name]
        matches = [key for key in self.samples if tables.column_key(key) == tables.column_key(name)]
        if len(matches) != 1:
            available = format_items(self.samples.columns, max_items=12) or "none"
            raise InputError(
                f"{self.name}: {name} is neither a file nor a sample label "
                f"(available labels: {available})"
            )
        return self.samples[matches[0]]

    def assign_groups(self, groups: tables.TableLike | pd.Series) -> Study:
        """Assign each sample to a group.

        Parameters
        ----------
        groups
            The name of a column of `samples`, a Series indexed by sample, or a table with the
            columns ``sample`` and ``group``.

        Returns
        -------
        Study
            A copy whose `samples` have a ``group`` column.
        """
        source_name = tables.name_of(groups, "the groups")
        if is_sample_label(groups):
            groups = self.get_labels(source_name)
        elif not isinstance(groups, pd.Series):
            groups = read_group_table(groups)
        group = match_groups(groups, self.values.columns, source_name)
        return replace(self, samples=self.samples.assign(group=group))
