"""The change report, as a page and as Markdown."""

from collections.abc import Sequence

from krafty_lib.report.findings.changes import seeming_change, why_obscured
from krafty_lib.report.findings.clusters import confirmed_movers
from krafty_lib.report.findings.provenance import item_provenance
from krafty_lib.report.findings.wording import percent
from krafty_lib.report.pages.chart_data import chart_data, off_the_map
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.queries.comparison import Comparison


def change_page(comparison: Comparison, findings: Sequence[str]) -> str:
    history = comparison.history
    data = chart_data(history, comparison.years)
    data["shifts"] = {side: _shifts(comparison, side) for side in ("export", "import")}
    return render(
        "change.html",
        **_common(comparison, findings),
        unplaced={year: off_the_map(history, year) for year in comparison.years},
        regions=data["regions"],
        data=pack(data),
    )


def change_markdown(comparison: Comparison, findings: Sequence[str]) -> str:
    movers = confirmed_movers(comparison.moves)
    return render("change.md", **_common(comparison, findings), movers=movers)


def _common(comparison: Comparison, findings: Sequence[str]) -> dict[str, object]:
    return {
        "comparison": comparison,
        "history": comparison.history,
        "years": comparison.years,
        "findings": findings,
        "seeming": seeming_change,
        "why_obscured": why_obscured,
        "statements": item_provenance(comparison.history, comparison.years),
    }


def _shifts(comparison: Comparison, side: str) -> list[dict[str, str | float]]:
    return [
        {
            "name": comparison.marked(trader.country_code),
            "before": (before := trader.from_comparable_world_share),
            "after": (after := trader.to_comparable_world_share),
            "label": f"{percent(before)} → {percent(after)}",
        }
        for trader in comparison.share_shifts(side)
    ]
