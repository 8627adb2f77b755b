"""Recognise gene identifiers, translate human ones to Entrez ids, and detect other species."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from rnaqc_core.snr._study import HUMAN, IdentifierKind
from rnaqc_core.snr.datasets._shipped import load_gene_table

_ENSEMBL_GENE_ID = r"(?i)(?P<id>ENS[A-Z]{0,4}G\d{11})"
_NONHUMAN_IDS = (
    r"(?i)ENS[A-Z]{3,4}[GT]\d{11}.*|FBgn\d{7}|WBGene\d{8}|AT[1-5]G\d{5}.*|Y[A-P][LR]\d{3}[WC].*"
)
_PROBE_IDS = r"ENS[GT]\d{11}.*|.*_at|ILMN_\d+|A_\d+_P\d+"
# Vertebrates share most gene symbols, but these gene families are specific to a species.
_NONHUMAN_SYMBOLS = (
    r".*\dRIK\d?|GM\d{3,}|OLF?R\d{2,}|TRP[567]3.*|H2-.+|RT1-.+|RGD\d+|SI:.+|ZGC:.+"
    r"|(SLA|BOLA|OVAR|DLA|MAMU|MAFA|PATR|ELA|FLA)-.+|C\w{1,2}H\w{1,2}ORF\d+"
)
_HUMAN_SYMBOLS = r"HLA-.+|C(\d+|X|Y)ORF\d+"
# A later column has priority, so an official symbol is never read as another gene's alias.
_GENE_TABLE_COLUMNS = {
    IdentifierKind.ENTREZ: ["entrez"],
    IdentifierKind.ENSEMBL: ["ensembl"],
    IdentifierKind.SYMBOL: ["aliases", "symbol"],
}


@dataclass(frozen=True)
class GeneMapping:
    """The genes of a table's rows.

    Attributes
    ----------
    genes
        The gene of each row, or NaN if it has none.
    kind
        The kind of identifier that matched human genes; None if `genes` are not translated.
    species
        The organism, or "" if neither the caller nor the identifiers indicate it.
    """

    genes: pd.Series
    kind: IdentifierKind | None
    species: str


def map_genes(candidates: Sequence[pd.Series], species: str) -> GeneMapping:
    """Map rows to genes by the first of `candidates` that matches nearly as many as any other.

    Human genes become Entrez ids. Another species keeps the identifiers of the first candidate.
    """
    columns = [_clean_identifiers(column) for column in candidates]
    if not species and any(map(_is_nonhuman, columns)):
        species = "another species"
    if species in ("", HUMAN):
        mappings = [_map_human_genes(column) for column in columns]
        gene_counts = [mapping.genes.nunique() for mapping in mappings]
        for mapping, column, count in zip(mappings, columns, gene_counts, strict=True):
            if count >= 0.9 * max(gene_counts) and _has_enough_matches(count, column.nunique()):
                return mapping
    return GeneMapping(_extract_ensembl_ids(columns[0]).fillna(columns[0]), None, species)


def measure_gene_fraction(names: pd.Index) -> float:
    """Return how strongly `names` suggest genes or probes, from 0 to 1.

    That is the fraction that is recognised, halved for Entrez ids because any number may be one.
    """
    ids = pd.Series(names)
    if (fraction := ids.str.fullmatch(f"{_NONHUMAN_IDS}|{_PROBE_IDS}").mean()) > 0.5:
        return float(fraction)
    mapping = map_genes([ids], HUMAN)
    weight = {None: 0.0, IdentifierKind.ENTREZ: 0.5}.get(mapping.kind, 1.0)
    return weight * float(mapping.genes.notna().mean())


@cache
def _build_entrez_lookup(kind: IdentifierKind) -> dict[str, str]:
    """Map upper-case identifiers of one `kind` to Entrez ids, omitting the ambiguous ones."""
    table = load_gene_table()
    lookup: dict[str, str] = {}
    for column in _GENE_TABLE_COLUMNS[kind]:
        genes: dict[str, str | None] = {}
        for names, gene in zip(
            table[column].str.upper().tolist(), table["entrez"].tolist(), strict=True
        ):
            for name in names.split("|"):
                genes[name] = gene if genes.get(name, gene) == gene else None
        lookup |= {name: gene for name, gene in genes.items() if name and gene}
    return lookup


def _has_enough_matches(match_count: int, identifier_count: int) -> bool:
    """Return whether `match_count` human genes among the identifiers are more than chance."""
    # The cap is for whole-genome tables, in which most genes are not protein-coding.
    return match_count >= min(max(identifier_count / 4, 10), 5000)


def _clean_identifiers(ids: pd.Series) -> pd.Series:
    """Convert `ids` to text, with NaN for placeholders and for probes of several genes."""
    text = ids.astype("str").str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    if text.str.contains(" // ", regex=False).any():  # Affymetrix: accession // symbol // ...
        return text.str.extract(r"^[^/]+ // (?P<symbol>\S+)")["symbol"]
    return text.mask(text.str.contains("///", regex=False) | text.str.fullmatch("-*"))


def _extract_ensembl_ids(ids: pd.Series) -> pd.Series:
    """Return the upper-case, unversioned Ensembl gene id in each of `ids`, or NaN."""
    return ids.str.extract(_ENSEMBL_GENE_ID)["id"].str.upper()


def _map_human_genes(ids: pd.Series) -> GeneMapping:
    """Detect the kind of `ids`, and translate them to Entrez ids."""
    is_number = ids.str.fullmatch(r"\d{1,12}")
    if is_number.sum() > ids.count() / 2:
        # Consecutive row or spot numbers would match thousands of Entrez ids by chance.
        steps = np.diff(np.unique(ids[is_number].astype(int)))
        is_consecutive = np.count_nonzero(steps == 1) >= 0.9 * len(steps)
        kind, keys = IdentifierKind.ENTREZ, ids.mask(is_number) if is_consecutive else ids
    elif ids.str.contains(r"(?i)ENSG\d{11}").sum() > ids.count() / 2:
        kind, keys = IdentifierKind.ENSEMBL, _extract_ensembl_ids(ids)
    else:
        symbols = ids.str.replace(r"\|\d+$", "", regex=True)
        kind, keys = IdentifierKind.SYMBOL, symbols.str.upper().mask(_detect_case_variants(symbols))
    return GeneMapping(keys.map(_build_entrez_lookup(kind).get).astype("str"), kind, HUMAN)


def _detect_case_variants(symbols: pd.Series) -> pd.Series:
    """Mark symbols such as ``Actb`` where the human spelling, ``ACTB``, is there too."""
    human_spellings = symbols.str.upper().str.replace(r"^(C(?:\d+|X|Y))ORF", r"\1orf", regex=True)
    is_variant = symbols != human_spellings
    return (
        is_variant & human_spellings.isin(symbols[~is_variant]) if is_variant.any() else is_variant
    )


def _is_nonhuman(ids: pd.Series) -> bool:
    """Return whether the prefixes, gene families or letter case of `ids` show another species."""
    names = pd.Series(ids.dropna().unique(), dtype="str")
    if names.str.fullmatch(r"\d+|ENSG.*").all():
        return False
    if names.str.fullmatch(_NONHUMAN_IDS).sum() > max(names.str.match("ENSG0").sum(), 5):
        return True
    upper_names = names.str.upper()
    is_symbol = upper_names.map(_build_entrez_lookup(IdentifierKind.SYMBOL).get).notna()
    if not _has_enough_matches(is_symbol.sum(), len(names)):
        return False
    human_count = upper_names.str.fullmatch(_HUMAN_SYMBOLS).sum()
    if upper_names.str.fullmatch(_NONHUMAN_SYMBOLS).sum() > max(human_count, 1):
        return True
    # Actb is a rodent's symbol and actb a fish's or frog's, unless human gene families are present.
    return bool(human_count < 3 and (names[is_symbol] != upper_names[is_symbol]).mean() > 0.5)
