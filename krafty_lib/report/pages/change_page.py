"""A change report: its page, its Markdown, and the Markdown's picture."""

from dataclasses import dataclass

from krafty_lib.report.findings.comparison import tell
from krafty_lib.report.findings.provenance import credit
from krafty_lib.report.findings.shocks import distinct_shocks
from krafty_lib.report.findings.story import Record, Story, StoryFacts
from krafty_lib.report.findings.wording import Wording
from krafty_lib.report.pages.drawings import ChangeDrawing, page_name
from krafty_lib.report.pages.item_page import ItemData
from krafty_lib.report.pages.picture import NARROW, WIDE, chart_picture
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.queries.change import Comparison
from krafty_lib.report.queries.columns import rows_of

# A row of cards on a wide screen; with as many moves, the Markdown stays short enough to paste.
MOST_SHOCKS = MOST_MOVES = 3
_ROUTE_FIELDS = (
    *("exporter", "importer", "export_change", "import_change"),
    *("from_amount", "to_amount", "from_missing", "to_missing"),
)


@dataclass(frozen=True)
class DrawnChange:
    """`files` has the text of each of the drawing's names."""

    title: str
    story: Story
    warnings: list[str]
    files: dict[str, str]


def draw_change(
    data: ItemData, drawing: ChangeDrawing, comparison: Comparison, words: Wording
) -> DrawnChange:
    facts, periods = _facts(data, drawing, comparison, words), (drawing.earlier, drawing.later)
    story, years = tell(facts), [period.last for period in periods]
    warnings = _warnings(data, drawing)
    if story.caveat:
        warnings.append({"title": "Gaps", "text": story.caveat})
    shocks = distinct_shocks(facts.shocks, MOST_SHOCKS)
    moves = rows_of(comparison.moves)
    lasting = [move for move in moves if move["verdict"] in {"confirmed", "pending"}][:MOST_MOVES]
    is_pending = any(move["verdict"] == "pending" for move in lasting)
    title = f"{data.item.title}, {drawing.label}: {story.headline}"
    common = {
        "source": data.source,
        "item": data.item,
        "drawing": drawing,
        "title": title,
        "story": story,
        "warnings": warnings,
        "moves_title": "Moves that may last" if is_pending else "The moves that lasted",
        "statements": data.statements(),
        "coverage": data.coverage(*years),
    }
    change = {
        "periods": [
            {"first": each.first, "last": each.last, "label": each.label, "end": end, "gaps": gaps}
            for each, end, gaps in zip(periods, ("from", "to"), comparison.gaps, strict=True)
        ],
        "routes": {
            name: [getattr(route, name) for route in comparison.routes] for name in _ROUTE_FIELDS
        },
        "moves": comparison.moves,
        "joint": comparison.joint,
        "shocks": shocks,
        "lasting": lasting,
        "lasting_title": common["moves_title"],
    }
    page, markdown, picture = drawing.names
    chart = (story.chart, periods, data.colours)
    files = {picture: str(chart_picture(*chart, WIDE, title, credit(data.source)))}
    files[markdown] = render("change.md", **common, shocks=shocks, moves=lasting, names=facts.names)
    files[page] = render(
        "change.html",
        **common,
        pictures=[chart_picture(*chart, width) for width in (WIDE, NARROW)],
        links=data.links,
        item_page=page_name(data.item),
        blocks=[*data.blocks, pack({"change": change})],
        is_standalone=True,
    )
    return DrawnChange(title, story, [f"{row['title']}. {row['text']}" for row in warnings], files)


def _warnings(data: ItemData, drawing: ChangeDrawing) -> list[Record]:
    years = {*drawing.earlier.years, *drawing.later.years}
    return [row for row in rows_of(data.tables["warnings"]) if row["year"] in years]


def _facts(
    data: ItemData, drawing: ChangeDrawing, comparison: Comparison, words: Wording
) -> StoryFacts:
    earlier, later = drawing.earlier, drawing.later
    shocks, clusters = (rows_of(data.tables[name]) for name in ("shocks", "clusters"))
    return StoryFacts(
        data.source,
        data.item,
        earlier,
        later,
        routes=comparison.routes,
        shocks=[shock for shock in shocks if earlier.last < shock["year"] <= later.last],
        names=data.shared.names,
        clusters={row["id"]: row["name"] for row in clusters if row["year"] == later.last},
        words=words,
        has_silent_giant=any(row["is_silence"] for row in _warnings(data, drawing)),
    )
