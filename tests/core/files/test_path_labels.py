import pytest

from rnaqc_core import files


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("x/a.tsv x/b.tsv x/./a.tsv", "a b a"),
        ("x/a.tsv y/a.tsv y/b.tsv", "x/a y/a b"),
        ("x/run/a.tsv y/run/a.tsv", "x/run/a y/run/a"),
        ("x/a.tsv x/a.csv.gz", "a.tsv a.csv.gz"),
    ],
)
def test_labels_are_the_shortest_unique_suffixes(paths, expected):
    assert files.label_paths(paths.split(), shorten=files.get_stem) == expected.split()
