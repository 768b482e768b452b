"""The examples of the README and docs/ run as they are written."""

import re
import sys
from pathlib import Path

import pytest

from krafty_lib.text.words import listed
from tests import processes
from tests.examples import blocks, run_commands, run_python, run_queries
from tests.trade_tables import query

PROJECT = Path(__file__).parents[1]
PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md")])
WALKTHROUGH = PROJECT / "docs/walkthrough.md"


def pages_with(language):
    having = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", having, ids=lambda page: page.name)


@pages_with("python")
@pytest.mark.usefixtures("in_sample")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_python(page).keys() > {"__builtins__"}


@pages_with("sql")
def test_sql_examples(page, refreshed_sample):
    run_queries(page, refreshed_sample / "krafty.duckdb")


@pytest.mark.slow
@pages_with("sh")
@pytest.mark.usefixtures("in_sample")
def test_commands(page, krafty, tmp_path):
    (tmp_path / "sql").symlink_to(PROJECT / "sql")
    run_commands(page, krafty)


def test_the_walkthrough_gives_its_queries_figures(refreshed_sample):
    db = refreshed_sample / "krafty.duckdb"
    losers, gainers, total = (query(db, sql) for sql in blocks(WALKTHROUGH, "sql"))
    (loser, before, after), (bought_before, bought_after, _) = losers[0], total[0]
    gain = sum(now - then for _, then, now in gainers)
    text = " ".join(WALKTHROUGH.read_text(encoding="utf-8").split())
    assert f"{loser} lost {(before - after) / 1e6:.2f} million t" in text
    assert f"{listed(name for name, *_ in gainers)} sold {loser} {gain / 1e6:.1f} million" in text
    assert f"from {bought_before / 1e6:.2f} to {bought_after / 1e6:.2f} million t" in text


def test_the_pictures_still_show_what_the_pages_say(refreshed_sample):
    import matplotlib.pyplot as plt

    from scripts.draw_pictures import draw_method, draw_wheat

    method, wheat = draw_method(), draw_wheat(refreshed_sample / "krafty.duckdb")
    assert "3. Its scree drops after K = 5" in [ax.get_title() for ax in method.axes]
    assert "Egypt and other buyers from the Black Sea" in [
        text.get_text() for ax in wheat.axes for text in ax.texts
    ]
    plt.close("all")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r'(?:\]\(|href="|src=")(?!http)([^)#"]*)#?([^)"]*)', text):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_data_dictionary_is_current(tmp_path):
    script = PROJECT / "scripts/data_dictionary.py"
    printed = processes.run(script, program=sys.executable, cwd=tmp_path).stdout
    assert printed == (PROJECT / "docs/tables.md").read_text(encoding="utf-8")
