import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import strand
from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.strand.io import _record
from tests.fixtures.strand import (
    ALIGNMENT_ROWS,
    ALIGNMENT_TEXTS,
    ROW1,
    ROW2,
)

ENCODERS = {
    "as is": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "from a web page": lambda text: text.replace(" ", "\xa0").encode(),
    "title above": lambda text: f"\nMy alignment\n\n{text}".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("encoder_name", ENCODERS)
@pytest.mark.parametrize("format_name", ALIGNMENT_TEXTS)
def test_every_format_gives_the_same_rows(write_alignment_file, format_name, encoder_name):
    path = write_alignment_file(ENCODERS[encoder_name](ALIGNMENT_TEXTS[format_name]))
    (alignment,) = strand.read(path)
    assert (strand.format_of(path), tuple(alignment.rows)) == (format_name, ALIGNMENT_ROWS)


def test_ids_come_from_the_record_the_position_or_the_file(write_alignment_file):
    stockholm = ALIGNMENT_TEXTS["stockholm"]
    unnamed = stockholm.replace("#=GF ID first\n", "")
    paths = [
        write_alignment_file(
            stockholm + stockholm.replace("ID first", "AC RF1") + unnamed, "many.sto"
        ),
        write_alignment_file(ALIGNMENT_TEXTS["maf"]),
        write_alignment_file(gzip.compress(2 * ALIGNMENT_TEXTS["clustal"].encode()), "gene.aln.gz"),
    ]
    ids = [alignment.id for alignment in strand.read(*paths)]
    assert ids == ["first", "RF1", "many_3", "chr2:101-145", "gene", "gene_2"]


def test_records_are_streamed(write_alignment_file):
    alignments = strand.read(
        write_alignment_file(ALIGNMENT_TEXTS["stockholm"] + "# STOCKHOLM 1.0\nnot a row at all\n")
    )
    assert next(alignments).id == "first"
    with pytest.raises(InputError, match="line 13: expected a name and a sequence"):
        next(alignments)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("gene\tvalue\nA\t1\n", "not a Clustal, Stockholm, aligned FASTA or MAF file"),
        ("##maf version=1\n", "a header and no alignment"),
        (">a\nACGUACGU\n>b\nACGU\n", "row 'b' has 4 columns and the first has 8"),
        (">a\nMKVLEEFQPL\n>b\nMKVLEEFQPI\n", "row 'a' looks like protein"),
        (f">a\n{ROW1}\n>b\n{ROW2[:-1]}7\n", "'7' in column 46"),
        (ALIGNMENT_TEXTS["stockholm"].replace("//", ""), "no closing //"),
        (
            ALIGNMENT_TEXTS["stockholm"].replace("//", "") + ALIGNMENT_TEXTS["stockholm"],
            "line 2: .* no closing //",
        ),
        (ALIGNMENT_TEXTS["maf"].replace("100 45 +", "100 44 +"), "line 5: the size field is 44"),
        (ALIGNMENT_TEXTS["maf"].replace("45 + 1000", "45 - 0"), "past its source size"),
        (ALIGNMENT_TEXTS["maf"].replace(" 5 46 ", " 46 "), "line 6: expected 's source start"),
        (gzip.compress(ALIGNMENT_TEXTS["fasta"].encode())[:-12], "truncated"),
    ],
)
def test_invalid_files_raise_an_error_with_file_and_cause(write_alignment_file, text, cause):
    with pytest.raises(InputError, match=rf"^\S+input\.txt: [^/]*{cause}"):
        list(strand.read(write_alignment_file(text)))


@pytest.mark.parametrize("limit", ["MAX_LETTERS", "MAX_SEQUENCES"])
def test_an_alignment_over_the_limit_is_rejected(write_alignment_file, monkeypatch, limit):
    monkeypatch.setattr(_record, limit, 50)
    with pytest.raises(LimitError, match="exceeds the limit"):
        list(strand.read(write_alignment_file(">\nAC\n" * 60)))


@pytest.mark.parametrize("format_name", ALIGNMENT_TEXTS)
@given(data=st.data())
def test_corrupt_files_give_a_result_or_an_input_error(
    tmp_path_factory, corrupt_bytes, format_name, data
):
    path = tmp_path_factory.getbasetemp() / "corrupt-alignment"
    path.write_bytes(data.draw(corrupt_bytes(2 * ALIGNMENT_TEXTS[format_name].encode())))
    try:
        scores = strand.score(strand.read(path), model="fast", windows=data.draw(st.booleans()))
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert (scores.table["d"].notna() | (scores.table["note"] != "")).all()
