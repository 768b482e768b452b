"""FAO's items, so that a file with names or CPC codes only gets the same codes as the bulk file."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cache

from krafty_lib.fao.names import read_list
from krafty_lib.text.words import fold


@dataclass(frozen=True)
class Item:
    name: str
    code: int | None = None
    cpc: str | None = None


def item_numbered(code: int) -> Item | None:
    return _by_code().get(code)


def item_named(name: str) -> Item | None:
    return _by_name().get(fold(name))


def item_with_cpc(cpc: str) -> Item | None:
    return _by_cpc().get(_cpc_key(cpc))


def _cpc_key(cpc: str) -> Decimal | str:
    """Equal after a spreadsheet has taken a code for a number: `01355.10` and `1355,1`."""
    try:
        number = Decimal(cpc.replace(",", "."))
    except InvalidOperation:
        return cpc.upper()
    return number if number.is_finite() else cpc


@cache
def _spellings() -> list[tuple[Item, list[str]]]:
    return [
        (Item(row["name"], int(row["code"]), row["cpc"] or None), row["other_names"].split("|"))
        for row in read_list("items.csv")
    ]


@cache
def _by_code() -> dict[int | None, Item]:
    return {item.code: item for item, _ in _spellings()}


@cache
def _by_name() -> dict[str, Item]:
    return {
        fold(name): item for item, others in _spellings() for name in (item.name, *others) if name
    }


@cache
def _by_cpc() -> dict[Decimal | str, Item]:
    return {_cpc_key(item.cpc): item for item, _ in _spellings() if item.cpc}
