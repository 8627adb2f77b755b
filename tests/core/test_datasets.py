import gzip
import http.server
import io
import os
import tarfile
import threading
from collections import defaultdict

import pytest

from rnaqc_core import datasets, geo
from rnaqc_core.errors import DataUnavailableError, InputError

SERIES = "/series/GSEnnn/GSE1"
MATRIX_PATH = f"{SERIES}/matrix/GSE1_series_matrix.txt.gz"
ANNOTATION_PATH = "/platforms/GPLnnn/GPL1/annot/GPL1.annot.gz"
FAMILY_PATH = "/platforms/GPLnnn/GPL1/soft/GPL1_family.soft.gz"
ERROR_PAGE = b"<!DOCTYPE html>\n<html><body>Service unavailable</body></html>"
DIRECTORY_INDEX = b'<html><a href="GSE1_series_matrix.txt.gz">matrix</a></html>'
MATRIX = gzip.compress(
    b'!Series_title\t"x"\n!Sample_geo_accession\t"GSM1"\n!Sample_platform_id\t"GPL1"\n'
)
PLATFORM = (
    b"^DATABASE = GeoMiame\n^PLATFORM = GPL1\n!Platform_organism = Homo sapiens\n"
    b"!platform_table_begin\nID\tGene Symbol\np1\tTP53\np2\tMYC\n!platform_table_end\n"
)


def build_tar():
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for name in ("a.txt", "b.txt"):
            member = tarfile.TarInfo(name)
            member.size = 600
            archive.addfile(member, io.BytesIO(b"x" * 600))
    return stream.getvalue()


@pytest.fixture
def responses(tmp_path, monkeypatch):
    """Return a loopback GEO server's response queues by path: status codes or response bodies."""
    queues = defaultdict(list)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            response = queues[self.path].pop(0) if queues[self.path] else 404
            self.send_response(response if isinstance(response, int) else 200)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(ERROR_PAGE if isinstance(response, int) else response)

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("RNAQC_GEO_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("RNAQC_CACHE", str(tmp_path))
        monkeypatch.setattr(datasets, "_BACKOFF_SECONDS", 0)
        yield queues
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "bad_response", "cause"),
    [
        (MATRIX_PATH, ERROR_PAGE, "a web page instead of the file"),
        (MATRIX_PATH, MATRIX[:-12], "truncated"),
        (MATRIX_PATH, b"Too many requests", "truncated or corrupt"),
        (MATRIX_PATH, gzip.compress(ERROR_PAGE), "not a GEO record"),
        (MATRIX_PATH, b"", "is empty"),
        (f"{SERIES}/matrix/", ERROR_PAGE, "lists no series matrix"),
        (f"{SERIES}/matrix/", DIRECTORY_INDEX[:-9], "truncated"),
    ],
)
def test_a_bad_response_is_an_error_and_is_not_cached(responses, path, bad_response, cause):
    responses.update({f"{SERIES}/matrix/": [DIRECTORY_INDEX], MATRIX_PATH: [MATRIX]})
    responses[path].insert(0, bad_response)
    with pytest.raises(DataUnavailableError, match=cause):
        geo.fetch_series("GSE1")
    assert geo.fetch_series("GSE1").read_bytes() == MATRIX


@pytest.mark.parametrize("length", [100, 900, 1536, 1700, 3072])
def test_an_archive_cut_anywhere_is_not_cached(responses, length):
    responses[f"{SERIES}/suppl/GSE1_RAW.tar"] = [build_tar()[:length], build_tar()]
    with pytest.raises(DataUnavailableError, match="truncated"):
        geo.fetch_raw_archive("GSE1")
    assert geo.fetch_raw_archive("GSE1").read_bytes() == build_tar()


def test_a_bad_file_that_is_already_cached_is_replaced(responses, tmp_path):
    (tmp_path / "geo").mkdir()
    for name in ("GSE1_matrix.html", "GSE1_series_matrix.txt.gz"):
        (tmp_path / "geo" / name).write_bytes(ERROR_PAGE)
    responses.update({f"{SERIES}/matrix/": [DIRECTORY_INDEX], MATRIX_PATH: [MATRIX]})
    assert geo.fetch_series("GSE1").read_bytes() == MATRIX


def test_a_busy_server_is_retried_a_limited_number_of_times(responses):
    responses.update({f"{SERIES}/matrix/": [429, 503, DIRECTORY_INDEX], MATRIX_PATH: [503] * 9})
    with pytest.raises(DataUnavailableError, match=r"series_matrix\.txt\.gz: HTTP status 503"):
        geo.fetch_series("GSE1")
    assert len(responses[MATRIX_PATH]) == 4


def test_a_series_must_have_the_platform_that_was_requested(responses):
    responses.update({f"{SERIES}/matrix/": [DIRECTORY_INDEX], MATRIX_PATH: [MATRIX]})
    assert geo.fetch_series("GSE1-GPL1") == geo.fetch_series("GSE1")
    with pytest.raises(InputError, match="has no GPL2, only GPL1"):
        geo.fetch_series("GSE1-GPL2")


def test_a_platform_without_annotation_comes_from_its_family_file(responses):
    family = gzip.compress(PLATFORM + b"^SAMPLE = GSM1\n" * 1000)
    responses[FAMILY_PATH] = [family[:60], ERROR_PAGE, family]
    for _ in range(2):
        with pytest.raises(DataUnavailableError, match="truncated or corrupt"):
            geo.fetch_platform("GPL1")
    path = geo.fetch_platform("GPL1")
    assert path.read_bytes() == PLATFORM
    assert geo.read_platform(path)[0]["Gene Symbol"].tolist() == ["TP53", "MYC"]
    responses[ANNOTATION_PATH] = [503]
    assert geo.fetch_platform("GPL1") == path
    assert responses[ANNOTATION_PATH] == [503]


def test_an_outage_is_not_treated_as_a_missing_annotation(responses):
    responses.update({ANNOTATION_PATH: [500], FAMILY_PATH: [gzip.compress(PLATFORM)]})
    with pytest.raises(DataUnavailableError, match=r"annot\.gz: HTTP status 500"):
        geo.fetch_platform("GPL1")


def test_a_download_with_the_wrong_checksum_is_not_kept(geo_server, tmp_path):
    (geo_server / "a.txt").write_text("changed")
    with pytest.raises(DataUnavailableError, match="checksum"):
        datasets.fetch_file("a.txt", os.environ["RNAQC_GEO_URL"] + "/a.txt", "0" * 64)
    assert not list((tmp_path / "cache").iterdir())
