"""A change report, as a page and as Markdown."""

from krafty_lib.report.findings.comparison import Findings
from krafty_lib.report.pages.drawings import ChangeDrawing, page_name
from krafty_lib.report.pages.item_page import ItemData
from krafty_lib.report.pages.picture import paired_clusters
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.queries.change import Change
from krafty_lib.report.queries.columns import rows_of


def change_page(data: ItemData, drawing: ChangeDrawing, change: Change, findings: Findings) -> str:
    compared = {
        "periods": [[period.first, period.last] for period in change.periods],
        "compared_moves": change.moves,
        "compared_events": change.events,
        "cross_years": change.cross_years,
    }
    return render(
        "change.html",
        **_common(data, drawing, findings),
        links=data.links,
        item_page=page_name(data.item),
        blocks=[data.packed, pack(compared)],
        is_standalone=True,
    )


def change_markdown(
    data: ItemData, drawing: ChangeDrawing, change: Change, findings: Findings
) -> str:
    years = (drawing.earlier.last, drawing.later.last)
    shocks = rows_of(data.tables["shocks"])
    return render(
        "change.md",
        **_common(data, drawing, findings),
        change=change,
        names=dict(zip(data.areas["code"], data.areas["name"], strict=True)),
        clusters=paired_clusters(data, change),
        moves=[move for move in rows_of(change.moves) if move["change"] == "moved"],
        shocks=[shock for shock in shocks if years[0] < shock["year"] <= years[1]],
        n_revised={year: data.tables["revisions"]["year"].count(year) for year in years},
    )


def _common(data: ItemData, drawing: ChangeDrawing, findings: Findings) -> dict[str, object]:
    return {
        "source": data.source,
        "item": data.item,
        "drawing": drawing,
        "findings": findings,
        "statements": data.statements(drawing.earlier.last, drawing.later.last),
    }
