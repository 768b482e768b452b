"""Says how a source was read."""

from collections import defaultdict

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.countries import SYSTEM_NAMES
from krafty_lib.ingest.inventory import Inventory, TableRecord
from krafty_lib.ingest.layouts import SIDES
from krafty_lib.words import counted, listed

_MOST_NAMES = 6


def how_read(inventory: Inventory, n_rows_within_totals: int) -> list[str]:
    """A paragraph for each kind of table, and one on what was made of some of the rows."""
    alike = defaultdict(list)
    for record in inventory.tables:
        alike[_of_table(record, inventory)].append(record.table.name)
    paragraphs = [f"Read {listed(names, 2)} as {text}" for text, names in alike.items()]
    sentences = [*_of_countries(inventory), *_of_parts(inventory, n_rows_within_totals)]
    if inventory.passed_over and not all(
        each.table.columns.layout.is_fao for each in inventory.tables
    ):
        sentences.append(f"Found no trade in {'; '.join(inventory.passed_over)}.")
    return [*paragraphs, " ".join(sentences)] if sentences else paragraphs


def refuse_empty(source: str, inventory: Inventory) -> None:
    counts = inventory.counts
    if counts["kept"] > counts["unspecified"]:
        return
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


def _of_table(record: TableRecord, inventory: Inventory) -> str:
    columns = record.table.columns

    def quoted(*positions: int, most: int | None = None) -> str:
        return listed((f"'{columns.name(at)}'" for at in positions), most)

    amounts = [
        f"{'the columns of years' if columns.is_wide else quoted(at)} in {listed(sorted(names))}"
        for at, names in sorted(record.units.items())
    ]
    is_assumed = columns.lacks_units and not inventory.options.unit
    reporter, partner = (quoted(columns.first_of(side)) for side in SIDES)
    if columns.of("direction"):
        column = quoted(columns.first_of("direction"))
        direction = f"{reporter} is the exporter or importer, as {column} says"
    else:
        direction = f"from {reporter} to {partner}"
    systems = (record.systems.get(next(iter(columns.of(side))), "") for side in SIDES)
    countries = dict.fromkeys(SYSTEM_NAMES.get(each, "names or ISO codes") for each in systems)
    text = (
        f"{columns.layout.name}. Amounts: {'; '.join(amounts) or 'none'}"
        f"{' (tonnes are assumed; --unit says otherwise)' * is_assumed}. "
        f"Direction: {direction}. Countries: {listed(countries)}."
    )
    if splits := [each.at for each in columns.breakdowns]:
        text += f" Added up over {quoted(*splits)}."
    left_out = [*record.unread, *columns.ignored]
    if left_out:
        text += f" Left out {quoted(*left_out, most=max(_MOST_NAMES, len(record.unread)))}."
    if record.open_row:
        text += " The last row has no line end, and was taken to be whole."
    return text


def _of_countries(inventory: Inventory) -> list[str]:
    places = inventory.stand_ins.values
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


def _of_parts(inventory: Inventory, n_rows_within_totals: int) -> list[str]:
    sentences = []
    if any(months - {0} for months in inventory.months.values()):
        short = [f"{year} has only {n}" for year, n in inventory.short_years().items()]
        sentences.append(
            f"Added up months to years{'; ' * bool(short)}{listed(short, _MOST_NAMES)}."
        )
    if inventory.mixed_items:
        names = listed(sorted(inventory.products[at].item.name for at in inventory.mixed_items), 3)
        sentences.append(f"Kept only the weight and value of {names}, as the other units differ.")
    if n_rows := n_rows_within_totals + inventory.counts["subflow"]:
        sentences.append(f"Left out {counted(n_rows, 'row')} that other rows' totals include.")
    return sentences
