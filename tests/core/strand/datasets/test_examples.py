from rnaqc_core.strand.datasets._examples import SENSE_EXAMPLE_IDS


def test_the_sense_ids_match_the_files_annotation(strand_examples):
    expected = [
        name for name, alignment in strand_examples.items() if ", sense" in alignment.tags["DE"]
    ]
    assert list(SENSE_EXAMPLE_IDS) == expected
