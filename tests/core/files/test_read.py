import gzip
import subprocess
import sys
import zipfile

import pytest

from rnaqc_core import files
from rnaqc_core.errors import LimitError

RUN_WITH_MEMORY_LIMIT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
from rnaqc_cli.main import main
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def oversized_directory(tmp_path_factory):
    """Small files that unpack to 1 GB or more, and a sparse one of 3 GB."""
    directory = tmp_path_factory.mktemp("oversized")
    (directory / "bomb.gz").write_bytes(gzip.compress(b"A" * 2**24) * 256)
    with zipfile.ZipFile(directory / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("rdml_data.xml", b"<rdml/>")
        archive.filelist[0].file_size = 2**30  # readers check the declared size
    with (directory / "huge.tsv").open("wb") as stream:
        stream.write(b"gene\ta\n" * 9)
        stream.truncate(3 * 2**30)
    (directory / "deep.xml").write_text("<Chipset>" + "<a>" * 5000 + "</a>" * 5000 + "</Chipset>")
    return directory


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("snr", "bomb.gz"),
        ("snr", "bomb.zip"),
        ("snr", "huge.tsv"),
        ("strand", "bomb.gz"),
        ("integrity", "bomb.gz"),
        ("integrity", "deep.xml"),
        ("mirna", "bomb.zip"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(
    oversized_directory, command, name, monkeypatch
):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    arguments = [sys.executable, "-c", RUN_WITH_MEMORY_LIMIT, command, name]
    process = subprocess.run(
        arguments, cwd=oversized_directory, capture_output=True, text=True, check=False
    )
    assert process.returncode == 1
    assert name in process.stderr
    assert "limit" in process.stderr
    assert "Traceback" not in process.stderr


def test_the_limit_parameter_applies_to_the_decompressed_size(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"x" * 2**21))
    with pytest.raises(LimitError, match="limit of 1 MB"):
        files.read_bytes(tmp_path / "a.gz", limit=2**20)


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_streamed_lines_are_the_same_however_they_were_saved(tmp_path, encoding, compress):
    (path := tmp_path / "saved").write_bytes(compress(">µ\r\nACGU\r\n".encode(encoding)))
    assert list(files.iter_lines(path)) == [">µ\n", "ACGU\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_streamed_and_whole_text_are_decoded_alike(tmp_path, encoding):
    expected = "ACGU\n" * 5000 + ">Müller – 5 µg\n"
    (path := tmp_path / "saved").write_bytes(expected.encode(encoding))
    assert "".join(files.iter_lines(path)) == files.read_text(path) == expected
