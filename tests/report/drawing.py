"""Draws reports for tests, and reads them back as text."""

import base64
import html
import json
import re
import zlib

from krafty_lib.report.publish import publish_comparison
from krafty_lib.text.periods import Period
from krafty_lib.warehouse.opening import open_for_writing

HOSTILE = (
    '../--> </script><img src=x onerror="alert(1)"> {{ 7*7 }} | **b** [l](http://a.b) `c` &lt;'
)
HOSTILE_UNIT = "<i>crates"


def compare(db, folder, item_code, *years):
    return publish_comparison(db, folder, item_code, *map(Period.parse, map(str, years)))


def alter(db, statement):
    with open_for_writing(db) as con:
        con.execute(statement)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def text_of(path):
    """What a page says before any script has run."""
    page = path.read_text(encoding="utf-8").split("</head>")[1].split("<script")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def data_of(path):
    """The first block of data that a page's script reads."""
    block = re.search('<script class="data"[^>]*>([^<]*)', path.read_text(encoding="utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(block)))
