"""Says how a source was read, or why it can't be."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.columns import Columns
from krafty_lib.ingest.countries import SYSTEM_NAMES
from krafty_lib.ingest.figures import FIGURE_NAMES
from krafty_lib.ingest.inventory import Inventory, TableRecord
from krafty_lib.ingest.options import ReadingError, option
from krafty_lib.text.words import counted, listed

_MOST_NAMES = 6


def how_read(inventory: Inventory) -> list[str]:
    """A paragraph for each kind of table, and one on what was made of some of the rows."""
    alike = defaultdict(list)
    for record in inventory.tables:
        alike[_of_table(record, inventory)].append(record.table.name)
    paragraphs = [f"Read {listed(names, 2)} as {text}" for text, names in alike.items()]
    sentences = [*_of_countries(inventory), *_of_parts(inventory), *_of_oddities(inventory)]
    if inventory.passed_over and not all(
        each.table.columns.layout.is_fao for each in inventory.tables
    ):
        sentences.append(f"Found no {inventory.statistic} in {'; '.join(inventory.passed_over)}.")
    return [*paragraphs, " ".join(sentences)] if sentences else paragraphs


def refuse_empty(source: str, inventory: Inventory) -> None:
    counts = inventory.counts
    if counts["kept"] > counts["unspecified"]:
        return
    if inventory.statistic == "production":
        raise KraftyError(f"{source} has no row of a country's production.")
    cause = ""
    if counts["aggregate"]:
        names = listed(sorted(inventory.aggregates) or ["a total"], _MOST_NAMES)
        cause = (
            f": {counted(counts['aggregate'], 'row')} are of {names}. Download the data by "
            "reporter and by partner"
        )
    elif counts["subflow"]:
        cause = ", only re-exports or other parts of it. Download the exports or imports"
    raise KraftyError(f"{source} has no row of trade between two countries{cause}.")


def clash_error(inventory: Inventory, clash: Mapping[str, Any]) -> ReadingError:
    """For a row of sql/load/judge_rows.sql that gives another row's figure, and is no repeat."""
    (earlier, first_row), (record, row) = map(inventory.locate, (clash["first_row"], clash["row"]))
    other = f"row {first_row}" + f" of {earlier.table.name}" * (earlier is not record)
    ends = dict.fromkeys(inventory.areas[clash[end]].name for end in ("exporter", "importer"))
    flow = f"{inventory.products[clash['item']].item.name}, {clash['year']}, {' to '.join(ends)}"
    if len(ends) > 1:
        flow += f", {FIGURE_NAMES[clash['figure']]}"
    columns = record.table.columns
    if clash["differs_in_unread"]:
        names = sorted({e.table.columns.name(at) for e in (earlier, record) for at in e.unread})
        sums, ignores = (
            " ".join(option("column", f"{role}={name}") for name in names)
            for role in ("sum", "ignore")
        )
        return record.table.error(
            row,
            f"the same flow as {other} ({flow}), but they differ in what isn't read: "
            f"{listed(map(repr, names))}",
            f"To add such rows up, give {sums}; if they are repeats, {ignores}.",
        )
    cause = f"a duplicate of {other}"
    if clash["amount"] != clash["first_amount"]:
        amounts = f"{clash['amount']:,.15g} against {clash['first_amount']:,.15g}"
        cause += f" with a different amount, {amounts}"
    summed = [*columns.of("reporter").values(), *columns.of("year").values()][-1]
    advice = (
        f"Keep one, or add such rows up with {option('column', f'sum={columns.name(summed)}')}."
    )
    return record.table.error(row, f"{cause} ({flow})", advice)


def _of_table(record: TableRecord, inventory: Inventory) -> str:
    columns, encoding = record.table.columns, record.table.encoding

    def quoted(*positions: int, most: int | None = None) -> str:
        return listed((f"'{columns.name(at)}'" for at in positions), most)

    units: dict[str, set[str]] = defaultdict(set)
    for at, indices in sorted(record.units.items()):
        header = "the columns of years" if columns.is_wide else quoted(at)
        units[header] |= {inventory.units.values[index].name for index in indices}
    amounts = [f"{header} in {listed(sorted(names))}" for header, names in units.items()]
    is_assumed = any(amount.unit_from == "default" for amount in columns.amounts)
    systems = (record.systems.get(next(iter(columns.of(s))), "") for s in columns.layout.sides)
    countries = dict.fromkeys(SYSTEM_NAMES.get(each, "names or ISO codes") for each in systems)
    text = (
        f"{columns.layout.name}{f', in {encoding}' if encoding else ''}. "
        f"Amounts: {'; '.join(amounts) or 'none'}{' (tonnes are assumed)' * is_assumed}. "
        f"{_of_direction(columns)}Countries: {listed(countries)}."
    )
    if splits := [each.at for each in columns.breakdowns]:
        text += f" Added up over {quoted(*splits)}."
    left_out = [*record.unread, *columns.ignored]
    if left_out:
        text += f" Left out {quoted(*left_out, most=max(_MOST_NAMES, len(record.unread)))}."
    return text


def _of_direction(columns: Columns) -> str:
    if columns.layout.statistic != "trade":
        return ""
    first, second = (f"'{columns.name_of(side)}'" for side in columns.layout.sides)
    is_by_column = columns.of("direction") and columns.amounts[0].reported_by is None
    teller = f"'{columns.name_of('direction')}'" if is_by_column else "each amount's header"
    if columns.by_reporter:
        return f"Direction: {first} is the exporter or importer, as {teller} says. "
    has_sides = is_by_column or columns.amounts[0].reported_by is not None
    return f"Direction: from {first} to {second}{f'; {teller} says who reported' * has_sides}. "


def _of_countries(inventory: Inventory) -> list[str]:
    places = [
        place
        for place in inventory.places.values
        if place.stand_in or place.area.code == UNSPECIFIED_CODE
    ]
    names = {(place.stand_in or place.area.name): place.area for place in places}
    unspecified = sorted(name for name, area in names.items() if area.code == UNSPECIFIED_CODE)
    mapped = [
        f"'{name}' as {area.short_name or area.name}"
        for name, area in sorted(names.items())
        if area.code != UNSPECIFIED_CODE
    ]
    sentences = [f"Counted {listed(mapped)}."] if mapped else []
    if n_rows := inventory.counts["unspecified"]:
        labels = listed(map(repr, unspecified), _MOST_NAMES)
        sentences.append(f"Kept {counted(n_rows, 'row')} without a partner ({labels}) apart.")
    if n_rows := inventory.counts["dropped"]:
        labels = listed(map(repr, inventory.options.dropped_countries), _MOST_NAMES)
        sentences.append(f"Dropped {counted(n_rows, 'row')} of {labels}, as asked.")
    return sentences


def _of_parts(inventory: Inventory) -> list[str]:
    sentences = []
    if any(period.quarter for periods in inventory.periods.values() for period in periods):
        short = [f"{year} has only {n}" for year, n in inventory.short_years().items()]
        sentences.append(
            f"Added up months to years{'; ' * bool(short)}{listed(short, _MOST_NAMES)}."
        )
    if inventory.mixed_items:
        names = listed(sorted(inventory.products[at].item.name for at in inventory.mixed_items), 3)
        sentences.append(f"Kept only the weight and value of {names}, as the other units differ.")
    if n_rows := inventory.n_rows_within_totals + inventory.counts["subflow"]:
        sentences.append(f"Left out {counted(n_rows, 'row')} that other rows' totals include.")
    return sentences


def _of_oddities(inventory: Inventory) -> list[str]:
    if not (n_rows := inventory.n_odd_rows):
        return []
    names = sorted(inventory.products[at].item.name if at >= 0 else "no item" for at in n_rows)
    return [
        f"Left out {counted(n_rows.total(), 'row')} of {listed(names, _MOST_NAMES)} that can't be "
        f"read, such as {inventory.oddities[0].cause}."
    ]
