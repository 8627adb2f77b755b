"""Run each method that a sample sheet has input for, and join the results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from rnaqc_core import files, integrity, mirna, snr, tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.study._join import (
    UNMATCHED,
    Join,
    JoinProblem,
    join_arrays,
    join_by_name,
    join_lanes,
)
from rnaqc_core.study._result import Overview
from rnaqc_core.study.io._read import Sheet, parse_sheet, select_samples
from rnaqc_core.study.io._sources import select_array_source, select_expression_source
from rnaqc_core.typing import PathLike


def assess(
    sheet: tables.TableLike,
    *,
    chips: Sequence[PathLike] = (),
    expression: Any = None,
    arrays: PathLike | None = None,
    sample_type: integrity.SampleType | None = None,
    annotation: tables.TableLike | None = None,
    reference: snr.Reference | PathLike | None = None,
    scale: str | None = None,
    species: str | None = None,
) -> Overview:
    """Join the RNA integrity and the expression quality of a sheet's samples.

    A sample gets a method's result only if the match is one-to-one. All other samples and results
    are listed in :attr:`Overview.problems`.

    Parameters
    ----------
    sheet
        What :func:`read_sheet` takes or returns. Its file columns are the defaults of `chips`,
        `expression` and `arrays`.
    chips
        Instrument files or directories, as for :func:`rnaqc_core.integrity.score`.
    expression
        An expression study, as for :func:`rnaqc_core.snr.assess`.
    arrays
        Agilent microRNA arrays, as for :func:`rnaqc_core.mirna.read`.
    sample_type
        The type of RNA on the chips, as for :func:`rnaqc_core.integrity.score`.
    annotation, reference, scale, species
        Options for the expression study, as for :func:`rnaqc_core.snr.assess`.

    Returns
    -------
    Overview
        The joined results. :meth:`Overview.table` applies the thresholds.

    Raises
    ------
    InputError
        If there is no input, or an input matches none of the sheet's samples.

    References
    ----------
    Schroeder et al. (2006), BMC Molecular Biology 7:3, for RNA integrity.

    Venet, Detours and Bersini (2012), PLoS ONE 7:e51013, for expression quality.

    López-Romero et al. (2010), BMC Research Notes 3:18, for microRNA arrays.

    Examples
    --------
    >>> overview = assess(pd.DataFrame({"sample": ["a", "b", "c"], "rin": [9.1, 4.5, None]}))
    >>> overview.table(min_rin=7)["action"].to_dict()
    {'a': 'keep', 'b': 'drop or re-extract', 'c': 'check'}
    """
    chips = list(chips)
    parsed_sheet = parse_sheet(files.copy_pipe(sheet), chips)
    name, directory = parsed_sheet.name, parsed_sheet.directory
    has_rin_column = "rin" in parsed_sheet.cells

    result_names: dict[str, list[str]] = {}
    lanes = scans = study = None
    if chip_paths := chips or parsed_sheet.list_paths("integrity_file"):
        lanes = integrity.score(chip_paths, sample_type=sample_type)
        result_names["integrity"] = lanes.table["sample"].tolist()
        if has_rin_column:
            warn(f"{name}: its RIN column is not used, because there are instrument files")
    if (source := select_array_source(parsed_sheet, arrays)) is not None:
        scans = mirna.read(source)
        result_names["mirna"] = scans.samples.tolist()
    if (source := select_expression_source(parsed_sheet, expression)) is not None:
        sheet_names = tables.list_sample_names(parsed_sheet.cells)
        study = snr.read(
            source, annotation=annotation, scale=scale, species=species, samples=sheet_names
        )
        result_names["expression"] = study.values.columns.tolist()
    if not result_names and not has_rin_column:
        raise InputError(
            f"{name}: nothing to assess. Name the files with --chips, --expression or --arrays, or "
            "in the columns integrity_file, expression_file or mirna_file"
        )

    samples, names, name_columns = _resolve_sample_names(parsed_sheet, result_names)
    joins: dict[str, Join] = {}
    quality = array_verdicts = signal = None
    if lanes is not None:
        join = joins["integrity"] = join_lanes(samples, names["integrity"], lanes, directory)
        samples["lane"] = _require_matches(join, samples, name, "the instrument files")
        samples["rin"] = lanes.verdict_scores["score"].reindex(samples["lane"]).to_numpy()
        samples["is_lane_in_doubt"] = samples.index.isin(join.uncertain_rows)
    if scans is not None:
        array_paths = pd.Series([str(path) for path in scans.paths], scans.samples)
        join = joins["mirna"] = join_arrays(samples, names["mirna"], array_paths, directory)
        samples["array"] = _require_matches(join, samples, name, "the arrays")
        array_verdicts = mirna.assess(scans)
        if study is None:
            signal = _select_matched_columns(mirna.process(scans), samples, "array")
    if study is not None:
        join = joins["expression"] = join_by_name(names["expression"], result_names["expression"])
        samples["column"] = _require_matches(join, samples, name, "the expression table")
        quality = snr.assess(_assign_groups(study, samples), reference=reference)
        signal = _select_matched_columns(snr.polish(study.values), samples, "column")

    return Overview(
        samples=samples,
        lanes=lanes,
        quality=quality,
        arrays=array_verdicts,
        signal=signal,
        join_problems=_list_problems(samples["sample"], joins),
        inferred_columns={**parsed_sheet.inferred_columns, **name_columns},
    )


def _resolve_sample_names(
    sheet: Sheet, result_names: Mapping[str, list[str]]
) -> tuple[pd.DataFrame, dict[str, pd.Series], dict[str, str]]:
    """Choose, for each method, the column of the sheet that matches its `result_names`.

    Returns
    -------
    samples : pandas.DataFrame
        The sheet's samples.
    names : dict
        By method, the name of each sample in that method's results.
    name_columns : dict
        The label of each chosen column, under ``<method>_names``.
    """
    column_indices = {
        method: sheet.find_name_column(
            names, skip=_list_numbering_columns(sheet.cells) if method == "integrity" else ()
        )
        for method, names in result_names.items()
    }
    samples = select_samples(sheet, column_indices.values() or [sheet.find_name_column()])
    names_by_method, name_columns = {}, {}
    for method, column_index in column_indices.items():
        names = samples["sample"]
        if column_index is not None:
            names = sheet.cells.iloc[:, column_index][samples.index]
            name_columns[f"{method}_names"] = sheet.cells.columns[column_index]
        names_by_method[method] = samples.get(f"{method}_sample", names).fillna(names)
    return samples.reset_index(drop=True), names_by_method, name_columns


def _list_numbering_columns(cells: pd.DataFrame) -> list[str]:
    """List the numeric columns other than the sample names, if the sheet has wells.

    Row and animal numbers match numbered lanes by chance, and must not take precedence over wells.
    """
    if "well" not in cells:
        return []
    sample_label = tables.find_column(cells, tables.SAMPLE_COLUMNS)
    return [
        str(label)
        for label, column in cells.items()
        if label != sample_label and tables.looks_numeric(column)
    ]


def _require_matches(join: Join, samples: pd.DataFrame, sheet_name: str, source: str) -> list[int]:
    """Return each sample's result index; raise InputError if no sample has a candidate."""
    if any(join.candidates):
        return join.resolve_indices()
    if join.descriptions:
        row, description = next(iter(join.descriptions.items()))
        detail = f"{samples['sample'][row]} {description}"
    else:
        detail = (
            f"it has {format_items(samples['sample'], max_items=3)}, where the data has "
            f"{format_items(join.result_names, max_items=3)}"
        )
    raise InputError(f"{sheet_name}: none of its samples is in {source}: {detail}")


def _assign_groups(study: snr.Study, samples: pd.DataFrame) -> snr.Study:
    """Return `study` with the groups of the sheet, if the sheet has any."""
    if "group" not in samples:
        return study
    groups = samples["group"].set_axis(samples["column"]).drop(UNMATCHED, errors="ignore")
    labels = groups.reindex(range(len(study.samples))).to_numpy()
    return replace(study, samples=study.samples.assign(group=labels))


def _select_matched_columns(
    values: pd.DataFrame, samples: pd.DataFrame, index_column: str
) -> pd.DataFrame:
    """Select the columns of `values` at ``samples[index_column]``, labelled as in the sheet."""
    matches = samples[samples[index_column] != UNMATCHED].drop_duplicates("sample", keep=False)
    indices = matches[index_column].to_numpy()
    return values.iloc[:, indices].set_axis(matches["sample"], axis="columns")


def _list_problems(sample_names: pd.Series, joins: Mapping[str, Join]) -> tuple[JoinProblem, ...]:
    """List the duplicate names in the sheet, then the distinct problems of each join."""
    problems = [
        JoinProblem("sheet", str(name), f"occurs {count} times")
        for name, count in sample_names.value_counts().items()
        if count > 1
    ]
    for method, join in joins.items():
        problems += join.list_problems(method, sample_names.tolist())
    return tuple(dict.fromkeys(problems))
