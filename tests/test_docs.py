"""The examples of the README and docs/ run as they are written."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from krafty_lib.cli import main
from tests import processes
from tests.trade_tables import query

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]
# Parsed but not run: these reach FAO, never return, or name something of the reader's own.
NOT_RUN = {"--fao", "serve", "--source", "--all-items", "--dask"}


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language):
    having = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", having, ids=lambda page: page.name)


@pages_with("python")
@pytest.mark.usefixtures("in_sample")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)
    assert namespace.keys() > {"__builtins__"}


@pages_with("sql")
def test_sql_examples(page, refreshed_sample):
    for block in blocks(page, "sql"):
        assert query(refreshed_sample / "krafty.duckdb", block), block


@pages_with("sh")
@pytest.mark.usefixtures("in_sample")
def test_commands(page, krafty, tmp_path):
    (tmp_path / "sql").symlink_to(PROJECT / "sql")
    for block in blocks(page, "sh"):
        for line in re.findall(
            r"(?:^|uv run )krafty (.*)", block.replace("\\\n", ""), re.MULTILINE
        ):
            name, *arguments = shlex.split(line.split(" > ")[0], comments=True)
            if NOT_RUN.isdisjoint([name, *arguments]):
                assert krafty(name, *arguments)
            else:
                main.commands[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_data_dictionary_is_current(tmp_path):
    script = PROJECT / "scripts/data_dictionary.py"
    printed = processes.run(script, program=sys.executable, cwd=tmp_path).stdout
    assert printed == (PROJECT / "docs/tables.md").read_text(encoding="utf-8")
