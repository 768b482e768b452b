"""Draws reports for tests, and reads them back as text."""

import html
import re

from krafty_lib.report.publish import publish_comparison, publish_reports
from krafty_lib.warehouse.connection import open_for_reading, open_for_writing

HOSTILE = (
    '../--> </script><img src=x onerror="alert(1)"> {{ 7*7 }} | **b** [l](http://a.b) `c` &lt;'
)
HOSTILE_UNIT = "<i>crates"


def publish(db, folder, **options):
    with open_for_reading(db) as con:
        return publish_reports(con, folder, **options)


def compare(db, folder, item_code, *years):
    with open_for_reading(db) as con:
        return publish_comparison(con, folder, item_code, *years)


def alter(db, statement):
    with open_for_writing(db) as con:
        con.execute(statement)


def text_of(path, section=None):
    """What a page, or one of its sections, says before any script has run."""
    page = path.read_text(encoding="utf-8").split("</head>")[1].split("<script")[0]
    if section:
        page = page.split(f'<section id="{section}"')[1].split("</section>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
