import pandas as pd
import pytest

from rnaqc_core import strand

EXPECTED_ERRORS = {"protein_probcons.aln": "looks like protein"}


SENSE_FILES = [
    "rnaz_tRNA.aln",
    "rnaz_tRNA.maf",
    "rnaz_miRNA.maf",
    "rnaz_snoRNA.aln",
    "SECIS_muscle.fasta",
    "5.8S_clustalo.fasta",
]


@pytest.mark.parametrize("model", strand.MODELS)
def test_one_row_for_each_alignment_in_input_order(run_command, strand_examples, tmp_path, model):
    rna = strand_examples["Plant_SRP_sense"]
    strand.write([rna, strand.Alignment("=A1", ["ACGU"]), rna.mirror()], tmp_path / "three.sto")
    table = run_command("strand", tmp_path / "three.sto", "--model", model, "--cutoff", 0).table()
    assert list(table)[:3] == ["id", "d", "strand"]
    assert "genomic_strand" not in table
    assert table["id"].tolist() == [rna.id, "'=A1", rna.id]
    assert "".join(table["strand"]) == "+.-"
    assert table["note"][1] == "only one row"


def test_the_header_is_written_once_and_fits_every_file(run_command, tmp_path, monkeypatch):
    monkeypatch.setattr("rnaqc_core.strand._score._YIELD_INTERVAL_SECONDS", 0)
    monkeypatch.setattr("rnaqc_core.strand._score._MAX_BATCH_LETTERS", 0)
    strand.write(strand.simulate_screen(2), tmp_path / "screen.maf")
    table = run_command(
        "strand", strand.example_file(), tmp_path / "screen.maf", "--model", "fast"
    ).table()
    assert table["chrom"].notna().tolist() == [False] * 10 + [True] * 2


def test_a_screen_writes_the_same_loci_as_the_api(run_command, tmp_path, monkeypatch):
    monkeypatch.setattr("rnaqc_core.strand._score._YIELD_INTERVAL_SECONDS", 0)
    monkeypatch.setattr("rnaqc_cli.commands.strand._MAX_PARTS", 1)
    strand.write(strand.simulate_screen(4, every=1), tmp_path / "screen.maf")
    result = run_command(
        "strand", tmp_path / "screen.maf", "--loci", tmp_path / "loci.bed", "--jobs", 1
    )
    loci = strand.score(strand.simulate_screen(4, every=1), windows=True).loci()
    strand.write_loci(loci, tmp_path / "expected.bed")
    assert len(result.table()) == 4 * 13
    assert len(loci) > 0
    assert (tmp_path / "loci.bed").read_text() == (tmp_path / "expected.bed").read_text()


def test_a_window_size_implies_windows(run_command, tmp_path, trna_alignment):
    strand.write([trna_alignment], tmp_path / "trna.sto")
    assert run_command("strand", tmp_path / "trna.sto", "--size", 60).table()[
        "columns"
    ].tolist() == [
        60,
        60,
    ]


def test_a_report_reuses_the_commands_scores(run_command, tmp_path, monkeypatch):
    # The notebook runs in another process, which would not write this note.
    monkeypatch.setattr("rnaqc_core.strand._score._UNSTRUCTURED_NOTE", "scored by the command")
    strand.write(strand.simulate_screen(2), tmp_path / "screen.maf")
    outputs = ["--loci", tmp_path / "loci.bed", "--report", tmp_path / "report"]
    expected = run_command("strand", tmp_path / "screen.maf", "--jobs", 1, *outputs).table()
    actual = pd.read_csv(tmp_path / "report" / "verdicts.tsv", sep="\t")
    assert "scored by the command" in set(actual["note"])
    pd.testing.assert_frame_equal(actual, expected, rtol=1e-3)
    assert (tmp_path / "report" / "loci.bed").read_text() == (tmp_path / "loci.bed").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["missing.aln"], "missing.aln: no such file"),
        (["--cutoff", 2], "cutoff must be in [0, 1], got 2"),
        (["--model", "quick"], "model must be"),
        (["--loci", "loci.txt"], "must end in .bed"),
    ],
)
def test_invalid_options_end_with_a_message_and_no_table(run_command, options, cause):
    result = run_command("strand", strand.example_file(), *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_an_invalid_block_leaves_an_existing_loci_file_unchanged(
    run_command, tmp_path, write_alignment_file
):
    loci_path = write_alignment_file("earlier\n", "loci.bed")
    strand.write(strand.simulate_screen(1), tmp_path / "screen.maf")
    truncated_path = write_alignment_file((tmp_path / "screen.maf").read_text()[:-40], "cut.maf")
    result = run_command("strand", truncated_path, "--loci", loci_path)
    assert result.exit_code == 1
    assert "unequal length" in result.stderr
    assert loci_path.read_text() == "earlier\n"


@pytest.mark.parametrize("options", [[], ["--windows", "--model", "fast"]])
def test_every_real_file_gives_a_result_or_its_cause(run_command, strand_input_directory, options):
    paths = sorted(strand_input_directory.iterdir())
    assert len(paths) == 19
    for path in paths:
        result = run_command("strand", path, "--jobs", 1, *options)
        if path.name in EXPECTED_ERRORS:
            assert result.exit_code == 1
            assert EXPECTED_ERRORS[path.name] in result.stderr
        else:
            table = result.table()
            assert (table["d"].notna() | table["note"].notna()).all()


def test_real_rnas_read_sense_and_those_in_maf_lie_on_the_minus_strand(
    run_command, strand_input_directory
):
    table = run_command(
        "strand", *(strand_input_directory / name for name in SENSE_FILES), "--cutoff", 0
    ).table()
    assert set(table["strand"]) == {"+"}
    maf_rows = table.dropna(subset="chrom")
    assert maf_rows["genomic_strand"].tolist() == ["-", "-"]
    assert maf_rows[["chrom", "start", "end"]].iloc[0].tolist() == ["chr4", 179388, 179461]
