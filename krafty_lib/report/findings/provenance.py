"""What every report states about its data: source, release, measure, coverage and settings."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from krafty_lib.report.findings.wording import percent, sentence
from krafty_lib.report.queries.history import History
from krafty_lib.report.queries.rows import Item, Source
from krafty_lib.words import counted, listed

_UNITS = {"t": "tonnes (t)", "USD": "current US dollars"}
_REPORTS = {
    "both": "the importer's figure where there is one, else the exporter's",
    "exporter": "exporters' figures only",
    "importer": "importers' figures only",
}

Statement = tuple[str, str]


def item_provenance(history: History, years: Sequence[int]) -> list[Statement]:
    coverage = " ".join(_coverage(history, year) for year in years)
    return _provenance(history.source, [history.item], coverage)


def index_provenance(source: Source, items: Sequence[Item]) -> list[Statement]:
    years = sorted({year for item in items for year in item.years})
    span = " to ".join(dict.fromkeys(map(str, years[:1] + years[-1:]))) or "no year"
    provisional = sorted({str(year) for item in items for year in item.provisional_years})
    coverage = f"{counted(len(items), 'item')}, {span}. Each item's page gives its own."
    if provisional:
        coverage += f" {listed(provisional)} is provisional: many countries have yet to report."
    return _provenance(source, items, coverage)


def _provenance(source: Source, items: Sequence[Item], coverage: str) -> list[Statement]:
    released = source.release_date
    release = f"{released.day} {released:%B %Y}" if released else "Undated"
    if not source.is_whole_world:
        coverage += " “World” means all trade in this source, which may be a part of the world's."
    statements = [
        ("Source", f"From {source.description}."),
        ("Release", f"{release}; checksum {source.checksum[:12]}."),
        ("Measure", _distinct(_measure(source, item) for item in items)),
        ("Coverage", coverage),
        ("Settings", _distinct(map(_settings, items))),
        ("Citation", _citation(source) if source.is_fao_data else ""),
    ]
    return [(term, text) for term, text in statements if text]


def _coverage(history: History, year: int) -> str:
    when, row = history.item.label(year), history.coverage.get(year)
    # A user's own table doesn't say who reported.
    if row is None or not history.source.is_fao_data:
        return f"In {when}, {len(history.members[year])} countries traded this item."
    return (
        f"In {when}, {counted(row.n_reporters, 'country', 'countries')} reported this item, "
        f"and both sides saw {percent(row.both_sides_share)} of its trade."
    )


def _measure(source: Source, item: Item) -> str:
    unit = _UNITS.get(item.unit, item.unit)
    reports = f": {_REPORTS[item.reported_by]}" if source.is_fao_data else ""
    return sentence(f"{item.measure} in {unit}{reports}")


def _settings(item: Item) -> str:
    k = "chosen at the elbow" if item.k is None else f"fixed at {item.k}"
    return f"KRAFTY with the {item.recipe} recipe, the number of clusters {k}, seed {item.seed}."


def _citation(source: Source) -> str:
    year = f" {source.release_date.year}." if source.release_date else ""
    accessed = f" Accessed on {source.accessed_on:%d %B %Y}." if source.accessed_on else ""
    return Markup(
        f"FAO.{year} FAOSTAT: Detailed trade matrix.{accessed} "
        "https://www.fao.org/faostat/en/#data/TM Licence: CC-BY-4.0. "
        "The data was reconciled and clustered by krafty; FAO does not endorse the result."
    )


def _distinct(sentences: Iterable[str]) -> str:
    return " ".join(sorted(set(sentences)))
