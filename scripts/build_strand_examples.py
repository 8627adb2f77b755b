"""Rebuild the example alignments from the four Rfam seeds in Debian's infernal package.

Usage: python -m scripts.build_strand_examples [/usr/share/doc/infernal/examples/testsuite/4.sto]
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

from rnaqc_core import strand
from rnaqc_core.strand._alignment import compute_mean_identity, encode_rows

SEEDS_PATH = "/usr/share/doc/infernal/examples/testsuite/4.sto"
SHUFFLED_FAMILIES = ("tRNA", "Vault")


def select_examples(family: strand.Alignment) -> Iterator[strand.Alignment]:
    """Yield the two samples nearest to 75% identity, one on each strand, and maybe a shuffle."""
    samples = [sample for sample in strand.sample_alignments(family, 40) if len(sample.rows) >= 4]
    first, second, *_ = sorted(
        samples, key=lambda sample: abs(compute_mean_identity(encode_rows(sample.rows)) - 75)
    )
    versions = {"sense": first, "antisense": second.mirror()}
    if family.id in SHUFFLED_FAMILIES:
        versions["shuffled"] = strand.shuffle(first)
    for version, alignment in versions.items():
        tags = {"DE": f"Rfam {family.tags['AC']}, {version}"}
        yield replace(alignment, id=f"{family.id}_{version}", tags=tags)


def main(seeds_path: str = SEEDS_PATH) -> None:
    """Write the examples of every family in `seeds_path` to the shipped file."""
    alignments = (
        example for family in strand.read(seeds_path) for example in select_examples(family)
    )
    strand.write(alignments, strand.example_file())


if __name__ == "__main__":
    main(*sys.argv[1:])
