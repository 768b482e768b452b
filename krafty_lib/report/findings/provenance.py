"""What every report states about its data: source, release, measure, coverage and settings."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from krafty_lib.report.queries.site import SiteItem, SiteSource
from krafty_lib.text.words import counted, listed

_MEASURES = {"t": "Weight in tonnes (t)", "USD": "Value in current US dollars"}
_REPORTS = {
    ("export",): ", from exporters' reports only",
    ("import",): ", from importers' reports only",
    ("export", "import"): "; where both sides report a route, the more reliable one's figure",
}

Statement = tuple[str, str]


def item_provenance(source: SiteSource, item: SiteItem) -> list[Statement]:
    merged = (
        f"{listed(item.merged)}: one trader, with the same members in every year, so that "
        "joining or leaving is no change in trade. Trade between members is left out."
    )
    statements = [
        ("Items", f"The sum of: {'; '.join(item.parts)}." if len(item.parts) > 1 else ""),
        ("Merged", merged if item.merged else ""),
        *_provenance(source, [item], f"Clusters of {_span(item.years)}."),
    ]
    return [(term, text) for term, text in statements if text]


def site_provenance(source: SiteSource, items: Sequence[SiteItem]) -> list[Statement]:
    years = sorted({year for item in items for year in item.years})
    provisional = sorted({str(year) for item in items for year in item.provisional_years})
    coverage = f"{counted(len(items), 'item')}, {_span(years)}. Each item's page gives its own."
    if provisional:
        coverage += f" {listed(provisional)} is provisional: many countries have yet to report."
    return _provenance(source, items, coverage)


def credit(source: SiteSource) -> str:
    """The line under a saved chart."""
    fao = " FAO, FAOSTAT Detailed trade matrix (CC BY 4.0), from" if source.is_fao_data else ""
    return f"Source:{fao} {source.description}. Clusters and chart by krafty."


def _provenance(source: SiteSource, items: Sequence[SiteItem], coverage: str) -> list[Statement]:
    released = source.release_date
    release = f"{released.day} {released:%B %Y}" if released else "Undated"
    statements = [
        ("Source", f"From {source.description}."),
        ("Release", f"{release}; checksum {source.checksum[:12]}."),
        ("Production", f"From {source.production}." if source.production else ""),
        ("Measure", _distinct(_measure(source, item) for item in items)),
        ("Coverage", coverage),
        ("Settings", _distinct(map(_settings, items))),
        ("Citation", _citation(source) if source.is_fao_data else ""),
    ]
    return [(term, text) for term, text in statements if text]


def _span(years: Sequence[int]) -> str:
    return " to ".join(dict.fromkeys(map(str, [*years[:1], *years[-1:]]))) or "no year"


def _measure(source: SiteSource, item: SiteItem) -> str:
    reports = _REPORTS.get(tuple(item.reporting_sides), "") if source.lists_reports else ""
    return f"{_MEASURES.get(item.unit, f'Amounts in {item.unit}')}{reports}."


def _settings(item: SiteItem) -> str:
    k = "chosen at the elbow" if item.k is None else f"fixed at {item.k}"
    return f"KRAFTY with the {item.recipe} recipe, the number of clusters {k}, seed {item.seed}."


def _citation(source: SiteSource) -> str:
    year = f" {source.release_date.year}." if source.release_date else ""
    accessed = f" Accessed on {source.accessed_on:%d %B %Y}." if source.accessed_on else ""
    return Markup(
        f"FAO.{year} FAOSTAT: Detailed trade matrix.{accessed} "
        "https://www.fao.org/faostat/en/#data/TM Licence: CC-BY-4.0. "
        "The data was reconciled and clustered by krafty; FAO does not endorse the result."
    )


def _distinct(sentences: Iterable[str]) -> str:
    return " ".join(sorted(set(sentences)))
