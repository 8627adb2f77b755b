"""Sample types, and the properties of a vendor's assay that its title encodes."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

#: The organism group, which determines the expected ribosomal bands.
SampleType = Literal["eukaryote", "plant", "prokaryote", "insect", "mollusc", "single-band"]
#: The values of `SampleType`.
SAMPLE_TYPES: tuple[SampleType, ...] = get_args(SampleType)
#: Sample types whose 28S rRNA is cleaved in two; after heating, the halves migrate with the 18S.
SINGLE_BAND_TYPES = ("insect", "mollusc", "single-band")

#: The suffix of a simulated chip's assay title. It also marks the chip as simulated in XML files.
SIMULATED_SUFFIX = " (simulated)"


@dataclass(frozen=True)
class Assay:
    """The properties of an assay.

    Attributes
    ----------
    is_total_rna
        False for mRNA, small RNA, DNA and protein assays. An empty title counts as total RNA.
    is_pico
        True for the Bioanalyzer's Pico kit.
    sample_type
        The sample type of a plant or prokaryote assay; otherwise None.
    aligned_marker_time
        The time in seconds to which 2100 Expert aligns the lower marker.
    ladder_concentration, concentration_unit
        The concentration of a Bioanalyzer kit's ladder; NaN and empty for other kits.
    """

    is_total_rna: bool
    is_pico: bool
    sample_type: SampleType | None
    aligned_marker_time: float
    ladder_concentration: float
    concentration_unit: str


@lru_cache
def parse_assay(title: str) -> Assay:
    """Parse a vendor's assay title, such as ``Eukaryote Total RNA Pico``."""
    title = title.lower()
    is_pico = "pico" in title
    if is_pico:
        concentration, unit = 1000.0, "pg/µl"
    else:
        concentration, unit = (150.0, "ng/µl") if "nano" in title else (math.nan, "")
    return Assay(
        is_total_rna=not title or ("rna" in title and "mrna" not in title and "small" not in title),
        is_pico=is_pico,
        sample_type="plant" if "plant" in title else "prokaryote" if "prokaryot" in title else None,
        aligned_marker_time=22.0 if is_pico and "prokaryote" not in title else 22.5,
        ladder_concentration=concentration,
        concentration_unit=unit,
    )
