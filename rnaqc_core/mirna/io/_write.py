"""Simulated arrays as Feature Extraction files."""

import gzip
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from pyarrow import csv

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.io._scanner_file import SIMULATED_PROTOCOL
from rnaqc_core.typing import PathLike

_FULL_OUTPUT_COLUMNS = ("GeneName", "gMeanSignal", "gBGUsed")
_ROW_MICRONS, _COL_MICRONS = 36.6617, 127.0


def write_arrays(
    arrays: Arrays, folder: PathLike, *, compact: bool = False, compress: bool = False
) -> Path:
    """Write simulated arrays as Feature Extraction files, with a targets table.

    Parameters
    ----------
    arrays
        From :func:`simulate_arrays` or :func:`simulate_fault`.
    folder
        The output directory, which is created if necessary.
    compact
        Omit the columns that the scanner's compact output lacks.
    compress
        Write ``.txt.gz`` files, as GEO distributes them.

    Returns
    -------
    pathlib.Path
        The path of the targets table.
    """
    names = arrays.samples + (".txt.gz" if compress else ".txt")
    if invalid_names := [name for name in names if Path(name).name != name or "\\" in name]:
        raise InputError(f"the sample name in {invalid_names[0]!r} cannot be a file's name")
    with files.stage_output_directory(folder) as staging_directory:
        for sample, name in zip(arrays.samples, names, strict=True):
            data = _format_file(arrays, sample, compact=compact)
            (staging_directory / name).write_bytes(
                gzip.compress(data, 1, mtime=0) if compress else data
            )
        targets = arrays.targets.assign(file=names).reset_index(drop=True)
        tables.write_table(
            targets.rename(columns={"file": "FileName", "group": "Treatment"}),
            staging_directory / "targets.tsv",
        )
    return Path(folder) / "targets.tsv"


def _format_file(arrays: Arrays, sample: str, *, compact: bool) -> bytes:
    """Serialize one sample as the three blocks of a Feature Extraction file."""
    features = pa.table(_build_feature_columns(arrays, sample))
    features = features.drop_columns(list(_FULL_OUTPUT_COLUMNS)) if compact else features
    settings = {
        "Protocol_Name": SIMULATED_PROTOCOL,
        "Grid_Name": arrays.scanner.get("Grid_Name", {sample: "unknown"})[sample],
    }
    statistics = arrays.scanner.filter(["AddErrorEstimateGreen"]).loc[sample].round(5).to_dict()
    blocks = {
        "FEPARAMS": pa.Table.from_pylist([settings]),
        "STATS": pa.Table.from_pylist([{**statistics, "TotalNumFeatures": len(features)}]),
        "FEATURES": features,
    }
    return b"*\n".join(_format_block(name, table) for name, table in blocks.items()).replace(
        b"\n", b"\r\n"
    )


def _format_block(name: str, table: pa.Table) -> bytes:
    """Serialize `table` as a block: a row of types, a row of names, and DATA rows."""
    type_names = {pa.float64(): "float", pa.int64(): "integer", pa.int8(): "boolean"}
    header_rows = [
        ["TYPE", *(type_names.get(arrow_type, "text") for arrow_type in table.schema.types)],
        [name, *table.column_names],
    ]
    body = pa.BufferOutputStream()
    options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    csv.write_csv(table.add_column(0, name, pa.repeat("DATA", len(table))), body, options)
    return "".join("\t".join(row) + "\n" for row in header_rows).encode() + bytes(body.getvalue())


def _build_feature_columns(arrays: Arrays, sample: str) -> Mapping[str, ArrayLike]:
    """Build the FEATURES columns; those that rnaqc never reads get plausible derived values."""
    if (
        arrays.positions is None
        or arrays.detected is None
        or not {"gBGUsed", "gTotalProbeSignal"} <= arrays.extra.keys()
    ):
        raise InputError(
            f"{arrays.name}: only arrays with all of the scanner's columns can be written"
        )
    intensity = arrays.require_intensity("writing")[sample]
    mirnas = intensity.index.get_level_values("mirna")
    gene_indices = arrays.control_type.index.get_indexer(mirnas)
    row, col = arrays.positions.to_numpy().T
    raw, background = intensity.to_numpy(), arrays.extra["gBGUsed"][sample].to_numpy()
    net_signal, error = raw - background, np.hypot(0.1 * (raw - background), 2.0)
    probe_total = arrays.extra["gTotalProbeSignal"][sample].to_numpy()
    total = arrays.require_total("writing")[sample].to_numpy()[gene_indices]
    zeros = np.zeros(len(raw), dtype=np.int8)
    outliers = arrays.extra.get("gIsFeatPopnOL", pd.DataFrame({sample: zeros}))[sample]
    return {
        "FeatureNum": (row - 1) * col.max() + col,
        "Row": row,
        "Col": col,
        "SubTypeMask": zeros.astype(int),
        "ControlType": arrays.control_type.to_numpy()[gene_indices],
        "ProbeName": intensity.index.get_level_values("probe"),
        "GeneName": mirnas,
        "SystematicName": mirnas,
        "PositionX": (col * _COL_MICRONS).round(2),
        "PositionY": (row * _ROW_MICRONS).round(3),
        "gProcessedSignal": net_signal.round(8),
        "gProcessedSigError": error.round(8),
        "gMeanSignal": raw.round(4),
        "gMedianSignal": (2 * raw).round() / 2,
        "gBGMedianSignal": (0.87 * background).round(),
        "gBGPixSDev": np.sqrt(background).round(8),
        "gIsSaturated": zeros,
        "gIsFeatNonUnifOL": zeros,
        "gIsBGNonUnifOL": zeros,
        "gIsFeatPopnOL": outliers.to_numpy(np.int8),
        "gIsBGPopnOL": zeros,
        "IsManualFlag": zeros,
        "gBGSubSignal": net_signal.round(5),
        "gIsPosAndSignif": (net_signal > error).astype(np.int8),
        "gIsWellAboveBG": (net_signal > 2.6 * error).astype(np.int8),
        "gBGUsed": background.round(4),
        "SpotExtentX": np.full(len(raw), 47.2035),
        "gBGMeanSignal": (0.88 * background).round(4),
        "gTotalProbeSignal": probe_total.round(5),
        "gTotalProbeError": np.hypot(0.1 * probe_total, 0.6).round(5),
        "gTotalGeneSignal": total.round(5),
        "gTotalGeneError": np.hypot(0.06 * total, 1.2).round(5),
        "gIsGeneDetected": arrays.detected[sample].to_numpy(np.int8)[gene_indices],
    }
