"""Write alignments and loci in the format that the file's extension selects."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from rnaqc_core import files
from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import Alignment
from rnaqc_core.strand.io._bed import format_bed
from rnaqc_core.strand.io._gff3 import format_gff3
from rnaqc_core.strand.io._maf import format_maf
from rnaqc_core.strand.io._stockholm import format_stockholm
from rnaqc_core.typing import PathLike

_LOCI_FORMATS = {".bed": "bed", ".gff": "gff3", ".gff3": "gff3"}


def write(alignments: Iterable[Alignment], path: PathLike) -> None:
    """Write alignments, such as shuffled controls, as Stockholm or MAF.

    MAF keeps only the first row's placement. Its source size is set to the row's end, which
    preserves the coordinates but is not the length of the chromosome.

    Parameters
    ----------
    alignments
        The alignments. For MAF, each needs a `placement`.
    path
        The output file: MAF if its name ends in ``.maf``, otherwise Stockholm.
    """
    format_lines = format_maf if Path(path).suffix.lower() == ".maf" else format_stockholm
    with files.writing(path) as temporary_path, temporary_path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in format_lines(alignments))


def write_loci(loci: pd.DataFrame, path: PathLike) -> None:
    """Write loci as BED6 or GFF3, for a genome browser.

    Both formats have forward-strand coordinates and the genomic strand. The score is
    `structured`, multiplied by 1000 in BED.

    Parameters
    ----------
    loci
        The result of :meth:`Scores.loci`.
    path
        The output file, whose name ends in ``.bed``, ``.gff3`` or ``.gff``.
    """
    format_lines = format_bed if loci_format(path) == "bed" else format_gff3
    files.write_text("".join(f"{line}\n" for line in format_lines(loci)), path)


def loci_format(path: PathLike) -> str:
    """Return the format that :func:`write_loci` would use for a file.

    Parameters
    ----------
    path
        The output file, which need not exist.

    Returns
    -------
    str
        ``"bed"`` or ``"gff3"``.

    Raises
    ------
    InputError
        If the extension is not ``.bed``, ``.gff3`` or ``.gff``.
    """
    if (suffix := Path(path).suffix.lower()) not in _LOCI_FORMATS:
        raise InputError(f"{path}: the name of a file of loci must end in .bed, .gff3 or .gff")
    return _LOCI_FORMATS[suffix]
