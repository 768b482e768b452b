"""Runs the examples of a page of the manual as they are written."""

import re
import shlex

from krafty_lib.cli import main
from tests.trade_tables import query

# Parsed but not run: these reach FAO, never return, or name something of the reader's own.
NOT_RUN = {"--fao", "serve", "--source", "--all-items", "--dask"}


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run_python(page):
    namespace = {}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)
    return namespace


def run_queries(page, db):
    for block in blocks(page, "sql"):
        assert query(db, block), block


def run_commands(page, krafty):
    for block in blocks(page, "sh"):
        lines = re.findall(r"(?:^|uv run )krafty (.*)", block.replace("\\\n", ""), re.MULTILINE)
        for line in lines:
            name, *arguments = shlex.split(line.split(" > ")[0], comments=True)
            if NOT_RUN.isdisjoint([name, *arguments]):
                assert krafty(name, *arguments)
            else:
                main.commands[name].make_context(name, arguments)
