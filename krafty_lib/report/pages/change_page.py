"""A change report, as a page and as Markdown."""

from krafty_lib.report.pages.drawings import page_name
from krafty_lib.report.pages.item_page import ItemData
from krafty_lib.report.pages.picture import paired_clusters
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.pages.stories import Story
from krafty_lib.report.queries.columns import rows_of


def change_page(data: ItemData, story: Story) -> str:
    change = story.change
    told = [move for move in change.verdicts.moves if move.change != "stayed" or move.trade_change]
    compared = {
        "periods": [[period.first, period.last] for period in change.periods],
        "compared_moves": list(map(vars, told)),
        "compared_events": list(map(vars, change.verdicts.links)),
        "cross_years": change.cross_years,
    }
    return render(
        "change.html",
        **_common(data, story),
        links=data.links,
        item_page=page_name(data.item),
        blocks=[data.packed, pack(compared)],
        is_standalone=True,
    )


def change_markdown(data: ItemData, story: Story) -> str:
    change = story.change
    years = [period.last for period in change.periods]
    shocks = rows_of(data.tables["shocks"])
    return render(
        "change.md",
        **_common(data, story),
        change=change,
        names=dict(zip(data.areas["code"], data.areas["name"], strict=True)),
        clusters=paired_clusters(data, change),
        moves=[move for move in change.verdicts.moves if move.change == "moved"],
        shocks=[shock for shock in shocks if years[0] < shock["year"] <= years[1]],
        n_revised={year: data.tables["revisions"]["year"].count(year) for year in years},
    )


def _common(data: ItemData, story: Story) -> dict[str, object]:
    return {
        "source": data.source,
        "item": data.item,
        "drawing": story.drawing,
        "findings": story.findings,
        "statements": data.statements(story.drawing.earlier.last, story.drawing.later.last),
    }
