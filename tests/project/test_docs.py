import re
import shlex
from pathlib import Path

import pytest

from scripts import build_claims_page, build_manual_figures

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
MANUAL_PAGES = sorted(DOCS.glob("**/[!_]*.md"))
PAGES = [README, *MANUAL_PAGES]
MAX_IMAGE_BYTES = 100_000


def get_page_id(page):
    return page.relative_to(ROOT).as_posix()


def read_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def read_prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def read_anchors(page):
    """Return the anchors that GitHub and MyST derive from the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", read_prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def is_valid_link(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in read_anchors(target))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if read_code_blocks(page, "python")], ids=get_page_id
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RNAQC_DATA", raising=False)
    namespace = {}
    for code in read_code_blocks(page, "python"):
        exec(compile(code, page.name, "exec"), namespace)
    assert len(namespace) > 1


def test_readme_commands_run(run_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = read_code_blocks(README, "sh")
    (commands,) = (block for block in blocks if block.startswith("rnaqc examples"))
    for line in commands.replace("\\\n", "").splitlines():
        assert run_command(*shlex.split(line, comments=True)[1:]).exit_code == 0, line


@pytest.mark.parametrize("page", PAGES, ids=get_page_id)
def test_relative_links_and_anchors_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", read_prose(page))
    assert [link for link in links if not is_valid_link(page, link)] == []


def test_readme_and_site_navigation_list_every_page():
    navigation = (DOCS / "_contents.md").read_text(encoding="utf-8").splitlines()
    for page_id in map(get_page_id, MANUAL_PAGES):
        assert f"]({page_id})" in read_prose(README)
        assert page_id.removesuffix(".md") in navigation


def test_claims_page_is_current():
    actual = build_claims_page.PAGE_PATH.read_text(encoding="utf-8")
    assert actual == build_claims_page.build_page(), "run python -m scripts.build_claims_page"


@pytest.mark.parametrize("name", build_manual_figures.FIGURES)
def test_figure_is_shown_small_and_can_be_redrawn(name, tmp_path):
    assert f"](images/{name}.png)" in read_prose(DOCS / f"{name}.md")
    build_manual_figures.save_png(build_manual_figures.FIGURES[name](), tmp_path / "figure.png")
    for path in (DOCS / "images" / f"{name}.png", tmp_path / "figure.png"):
        assert 0 < path.stat().st_size < MAX_IMAGE_BYTES
