"""Read qPCR files into one normalised level per gene and sample."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

import pandas as pd

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError, check_choice, check_range, format_items, warn
from rnaqc_core.validation._names import (
    find_case_variants,
    split_names,
    standardise_spelling,
)
from rnaqc_core.validation.qpcr._normalise import match_references, normalise_reactions
from rnaqc_core.validation.qpcr._replicates import average_replicates, exclude_outlying_plates
from rnaqc_core.validation.qpcr._scale import QpcrScale, convert_to_log2
from rnaqc_core.validation.qpcr._wells import read_wells


@dataclass(frozen=True)
class Qpcr:
    """Normalised qPCR results, genes by samples.

    Attributes
    ----------
    levels
        log2 expression (minus ΔCq); NaN where a gene was not detected or not measured.
    undetected
        Where a gene was measured and no well detected it.
    reference_genes
        The genes that the levels are relative to. They have no rows.
    name
        The name of the source in messages.
    excluded_wells
        The technical replicates that were left out: the file's ``name``, ``well``, ``sample``,
        ``target``, ``value`` and ``reason``.
    has_replicates
        Whether any technical replicates were averaged.
    is_scale_assumed
        Whether the values were read as Cq or ΔCq although no header or option says so.
    """

    levels: pd.DataFrame
    undetected: pd.DataFrame
    reference_genes: tuple[str, ...] = ()
    name: str = "the qPCR table"
    excluded_wells: pd.DataFrame = field(default_factory=pd.DataFrame)
    has_replicates: bool = False
    is_scale_assumed: bool = False


def read_qpcr(
    source: tables.TableLike | Sequence[tables.TableLike],
    *,
    reference_genes: str | Sequence[str] = (),
    scale: QpcrScale | None = None,
    layout: tables.TableLike | None = None,
    max_cq: float = 40.0,
    samples: Collection[str] = (),
    case_sensitive: Collection[str] = (),
) -> Qpcr:
    """Read qPCR results, merge technical replicates and normalise to reference genes.

    A plate's wells with the same sample and target are averaged over those that detected it,
    without any well that lies far from replicates that agree. The sample's mean Cq of the
    reference genes on that plate is then subtracted, which divides by their geometric mean. A
    plate that has none of them takes them from the other plates.

    Parameters
    ----------
    source
        Anything that :func:`read_wells` reads, or a list of plates.
    reference_genes
        Targets to normalise to. Raw Cq needs at least one.
    scale
        ``"cq"`` for Cq or ΔCq (lower is more), ``"log2"`` (higher is more) or ``"linear"``. By
        default Cq, unless the values look like quantities, which is an error. Given explicitly,
        ``"cq"`` also accepts a plain table of raw-looking Cq as already normalised.
    layout
        The plate layout, for exports without sample or target names.
    max_cq
        A raw Cq at or past this cycle, like one of 0, -1 or 999, means not detected.
    samples
        The expected sample names, which show when a wide table has a row for each sample.
    case_sensitive
        Gene symbols, in lower case, whose spellings are different genes. A symbol that one file
        has in two spellings for most of its samples is treated so too.

    Returns
    -------
    Qpcr
        One level for each gene and sample.

    Examples
    --------
    >>> wells = pd.DataFrame({"sample": "s1", "gene": ["MYC", "MYC", "ACTB"], "Cq": [25, 26, 18]})
    >>> read_qpcr(wells, reference_genes="ACTB").levels["s1"].to_dict()
    {'MYC': -7.5}
    """
    check_range("max_cq", max_cq, 1)
    check_choice("the qPCR scale", scale or "cq", get_args(QpcrScale))
    sources = [source] if isinstance(source, str) or not isinstance(source, Sequence) else source
    if not sources:
        raise InputError("expected at least one qPCR file, got an empty list")
    names = [tables.name_of(table, "the qPCR table") for table in sources]
    references = split_names(reference_genes)
    prefer: Literal["cq", "delta", "quantity"] = "cq" if references else "delta"
    if scale in ("log2", "linear"):
        prefer = "quantity"
    layout, file_wells, case_variants = files.copy_pipe(layout), [], set(case_sensitive)
    for file_index, (table, name) in enumerate(zip(sources, names, strict=True)):
        wells = read_wells(table, layout=layout, prefer=prefer, samples=samples)
        wells = _select_sample_wells(_orient_wells(wells, samples), name)
        wells["target"] = tables.restore_gene_symbols(pd.Index(wells["target"]), name)
        case_variants |= _find_distinct_targets(wells)
        levels = convert_to_log2(wells, scale, references, max_cq, name)
        file_wells.append(wells.assign(level=levels, file=file_index, name=name))
    wells = pd.concat(file_wells, ignore_index=True)
    wells = wells.assign(
        target=standardise_spelling(wells["target"], case_variants),
        sample=standardise_spelling(wells["sample"]),
    )
    reference_targets = match_references(
        references, wells["target"], case_variants, format_items(names)
    )
    reactions, excluded_wells = average_replicates(wells)
    if reactions.empty:
        raise InputError(f"{format_items(names)}: no technical replicates agree")
    has_replicates = bool((reactions["well_count"] > 1).any())
    if reference_targets:
        reactions = normalise_reactions(reactions, reference_targets, format_items(names))
    reactions, outlying_plates = exclude_outlying_plates(reactions)
    excluded_wells = pd.concat([excluded_wells, outlying_plates])
    means = reactions.groupby(["target", "sample"])["level"].mean().rename_axis(["gene", "sample"])
    return Qpcr(
        levels=means.unstack(),
        undetected=means.isna().unstack(fill_value=False),
        reference_genes=tuple(reference_targets),
        name=format_items(names),
        excluded_wells=excluded_wells[["name", "well", "sample", "target", "value", "reason"]],
        has_replicates=has_replicates,
        is_scale_assumed=scale is None and not wells["is_cq"].any(),
    )


def _orient_wells(wells: pd.DataFrame, samples: Collection[str]) -> pd.DataFrame:
    """Swap ``sample`` and ``target`` if more targets than samples match a name in `samples`."""

    def count_sample_matches(label: str) -> int:
        names = wells[label].dropna().unique()
        return sum(map(bool, tables.find_name_matches(names, samples)))

    new_names = {"sample": "target", "target": "sample"}
    return (
        wells.rename(columns=new_names)
        if count_sample_matches("target") > count_sample_matches("sample")
        else wells
    )


def _find_distinct_targets(wells: pd.DataFrame) -> set[str]:
    """Return the symbols with two spellings in most samples. Fewer are inconsistent typing."""
    variants = wells[wells["target"].str.lower().isin(find_case_variants(wells["target"]))]
    keys = variants["target"].str.lower()
    spelling_counts = variants.groupby([keys.rename("key"), "sample"])["target"].nunique()
    shares = (spelling_counts > 1).groupby("key").mean()
    return set(shares.index[shares > 0.5])


def _select_sample_wells(wells: pd.DataFrame, name: str) -> pd.DataFrame:
    """Keep the wells that measure a named target in a named sample."""
    if missing_fields := [label for label in ("sample", "target") if wells[label].isna().all()]:
        raise InputError(
            f"{name}: has no {' names and no '.join(missing_fields)} names; export them with the "
            "results, or give a plate layout (--layout) with the columns well, sample and target"
        )
    if len(invalid_wells := wells.loc[wells["invalid"] & ~wells["control"], "well"]):
        warn(
            f"{name}: wells that the software calls invalid are left out: "
            f"{format_items(invalid_wells)}"
        )
    wells = wells[~wells["control"] & ~wells["invalid"]]
    is_named = wells[["sample", "target"]].notna().all(axis="columns")
    if not wells.loc[is_named, "value"].notna().any():
        raise InputError(f"{name}: has no Cq values but those of standards and blanks")
    if len(unnamed_wells := wells.loc[~is_named & wells["value"].notna(), "well"]):
        warn(
            f"{name}: wells without a sample or target name are left out: "
            f"{format_items(unnamed_wells)}"
        )
    return wells[is_named]
