import pytest

from rnaqc_core import mirna
from tests.fixtures.mirna import drop_columns

SETTINGS = {
    "offset": True,
    "exclude": [],
    "detection_limit": 75,
    "negative_limit": None,
    "fdr": 0.05,
    "fold": 1,
}


def list_cited_authors(paragraph):
    return [line.split()[0] for line in paragraph.splitlines()[1:]]


@pytest.mark.parametrize("method", mirna.METHODS)
@pytest.mark.parametrize("is_tested", [False, True])
def test_the_references_are_the_works_cited_in_the_text(mirna_arrays, method, is_tested):
    result = mirna.differential_expression(mirna_arrays, method) if is_tested else None
    paragraph = mirna.methods_paragraph(mirna_arrays, method, result, SETTINGS)
    authors = ["Benjamini", "Bolstad", "Irizarry", "López-Romero", "Smyth"]
    expected = [author for author in authors if author in paragraph.splitlines()[0]]
    assert list_cited_authors(paragraph) == expected


def test_a_sample_named_like_an_author_adds_no_reference(mirna_arrays):
    paragraph = mirna.methods_paragraph(
        mirna_arrays, "p75", None, SETTINGS | {"exclude": ["Smyth"]}
    )
    assert list_cited_authors(paragraph) == ["López-Romero"]


def test_column_substitutions_are_described_and_other_notes_are_not(write_mirna_study):
    path = write_mirna_study(drop_columns("gMeanSignal"))
    path.unlink()
    path.with_name("stands in.txt").write_text("not an array")
    arrays = mirna.read(path.parent)
    paragraph = mirna.methods_paragraph(arrays, "rma", None, SETTINGS)
    assert len(arrays.notes) == 2
    assert "gMedianSignal stands in for gMeanSignal in all files" in paragraph
    assert "skipped" not in paragraph
