import io
import tarfile

import pytest

from rnaqc_core import files
from rnaqc_core.errors import InputError


def test_xml_never_loads_entities(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    document = (
        f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]><a>&e;</a>'
    )
    with pytest.raises(InputError, match="entities is not read"):
        files.parse_xml(document.encode(), "a.xml")


def test_archive_members_lose_their_directories_and_links_are_skipped(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        for name in ("../../up.txt", "/root.txt", "C:\\win\\back.txt"):
            member = tarfile.TarInfo(name)
            member.size = 1
            archive.addfile(member, io.BytesIO(b"x"))
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "../../up.txt"
        archive.addfile(link)
    assert dict(files.read_archive(tmp_path / "a.tar")) == dict.fromkeys(
        ["up.txt", "root.txt", "back.txt"], b"x"
    )
