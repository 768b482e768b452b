"""Names from a user's file stay text. The browser tests do the same for running pages."""

import html
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from krafty_lib.report.pages.rendering import markdown_text
from krafty_lib.report.publish import publish_reports
from tests.report.drawing import HOSTILE, HOSTILE_UNIT, text_of

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def published(hostile, tmp_path_factory):
    return publish_reports(hostile, tmp_path_factory.mktemp("names") / "reports")


def test_file_names_are_plain_and_stay_in_the_folder(hostile, published):
    folder = published.index.parent
    files = [path for path in folder.parent.rglob("*") if path.is_file()]
    assert len(files) == published.n_drawn
    for path in files:
        assert path.parent == folder
        assert re.fullmatch(r"[a-z0-9][a-z0-9_-]*\.(html|md|svg)", path.name)
    assert publish_reports(hostile, folder).n_drawn == 0


def test_pages_show_names_as_written(published):
    folder = published.index.parent
    (picture,) = folder.glob("*2021.svg")
    assert HOSTILE in " ".join("".join(ElementTree.parse(picture).getroot().itertext()).split())
    for path in folder.glob("*_*.html"):
        assert HOSTILE in text_of(path)
        assert HOSTILE_UNIT in text_of(path)
        assert "<b>[x](y).csv" in text_of(path)
        assert "<img src=x" not in path.read_text(encoding="utf-8")


def test_markdown_shows_names_as_written(published):
    report = published.change_reports[0]
    shown = MARKDOWN.render(report.markdown.read_text(encoding="utf-8"))
    assert html.unescape(re.search("<h1>(.*)</h1>", shown)[1]) == report.title
    assert report.title.startswith(f"{HOSTILE}, 2020 to 2021: ")
    assert not {"a", "b", "i", "code", "script"} & set(re.findall(r"<(\w+)", shown))
    assert re.findall('<img src="(.*?)"', shown) == [report.markdown.with_suffix(".svg").name]


@given(st.text(alphabet="ab1 \n\\`*_[]()<>|~$#@&;:/!-", min_size=1).filter(str.strip))
def test_any_text_survives_a_markdown_table(text):
    shown = MARKDOWN.render(f"| x |\n|---|\n| {markdown_text(text)} |")
    cell = re.search("<td>(.*)</td>", shown)[1]
    assert "<" not in cell
    assert html.unescape(cell) == " ".join(text.split())
