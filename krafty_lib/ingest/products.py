"""Finds the item that the cells of a row stand for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from krafty_lib.fao import items
from krafty_lib.fao.items import Item
from krafty_lib.ingest.tables import Cells, Rows
from krafty_lib.ingest.vocabulary import LabelError, as_code, read_toml, says, whole_number

# The warehouse numbers groups of items from here.
MAX_ITEM_CODE = 999_999

Listed = Mapping[int | str, Item]
"""The items in a list that came with the data: FAO's by their code, others' by `Product.label`."""


@dataclass(frozen=True)
class Product:
    """An item as a table gives it."""

    item: Item
    system: str = ""
    """Of a code that isn't FAO's: HS, SITC or BEC, or "code" for a table's own."""
    code: str = ""
    """As text, since SITC's 042 is not its 42."""
    is_known_by_code: bool = False
    """If so, the names given to one code are spellings. If not, they are different products."""

    @property
    def label(self) -> str:
        return f"{self.system} {self.code}".strip()

    @property
    def is_total(self) -> bool:
        """Whether it is all products together."""
        return any(says("all_products", text) for text in (self.code, self.item.name))


def item_identity(name: str) -> str:
    """Of an item without a code. Punctuation counts, since "Grade A+" is not "Grade A-"."""
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")


def nested_pairs(products: Mapping[int, Product]) -> list[tuple[int, int, bool]]:
    """Each product with any that its code or name says includes it, and whether that is certain."""

    def digits(product: Product) -> str:
        code = product.code or product.item.name
        return code if code.isdecimal() else ""

    by_code = defaultdict(list)
    for key, product in products.items():
        by_code[product.system, digits(product)].append(key)
    totals = [key for key, product in products.items() if product.is_total]
    pairs = []
    for key, product in products.items():
        code, is_official = digits(product), product.system in read_toml("words")["classifications"]
        starts = (by_code.get((product.system, code[:n]), []) for n in range(1, len(code)))
        pairs += [(key, other, is_official) for others in starts for other in others]
        pairs += [(key, total, True) for total in totals if not product.is_total]
    return pairs


def hs_code(label: str) -> str:
    """With the leading zero that a spreadsheet drops: an HS code's digits come in pairs."""
    is_short = label.isdecimal() and len(label) % 2 and not label.startswith("0")
    return f"0{label}" if is_short else label


class ProductLabels:
    """Reads the items of one table, whose first rows show what its codes are like."""

    def __init__(self, first: Rows, listed: Listed, *, is_release: bool) -> None:
        self._table, self._listed, self._is_release = first.table, listed, is_release
        self._roles = first.table.columns.of("item")
        codes = first.distinct({role: at for role, at in self._roles.items() if role == "hs_code"})
        # A publisher's codes that have their zeros may be SITC's, whose digits don't come in pairs.
        has_zeros = any(cells["hs_code"].startswith("0") for cells in codes)
        self._are_hs = first.table.columns.layout.is_own or not has_zeros

    def product(self, cells: Cells) -> Product:
        labels = [cells[role] for role in self._roles if role != "classification"]
        if labels and not any(labels):
            raise LabelError("the item is empty")
        name = cells["item"] if labels else self._table.default_item
        if "\N{REPLACEMENT CHARACTER}" in name and not cells["item_fao"]:
            raise LabelError(f"the item '{name}' has a byte that isn't {self._table.encoding}")
        code = as_code(cells["hs_code"] or cells["product_code"])
        if code and not (name or re.fullmatch(r"[\w.-]*\d[\w.-]*", code)):
            code, name = "", code  # Eurostat has a product's code or its name in one column.
        return self._coded(code, name, cells) if code else Product(self._faos(name, cells))

    def _coded(self, code: str, name: str, cells: Cells) -> Product:
        systems = read_toml("words")["classifications"].items()
        stated = (system for system, form in systems if re.match(form, cells["classification"]))
        system = next(stated, "HS" if cells["hs_code"] else "code")
        if system == "HS":
            code = re.sub(r"(?<=\d{4})[. ]|(?<=[. ]\d\d)[. ]", "", code)  # 1001.99.00
            code = hs_code(code) if self._are_hs or cells["classification"] else code
        label, is_own = f"{system} {code}", self._table.columns.layout.is_own
        item = Item(name) if name else self._listed.get(label, Item(label))
        return Product(item, system, code, is_known_by_code=system == "HS" and not is_own)

    def _faos(self, name: str, cells: Cells) -> Item:
        """Without a code, an item that FAO doesn't have."""
        number, cpc = whole_number(cells["item_fao"]), cells["item_cpc"].removeprefix("'") or None
        if cells["item_fao"] and _is_cpc(cells["item_fao"], name):
            number, cpc = None, cells["item_fao"].removeprefix("'")
        if number is None or number > MAX_ITEM_CODE:
            known = (items.item_with_cpc(cpc) if cpc else None) or items.item_named(name)
            item = known or Item(name or f"Item {cpc or number}")
            return replace(item, cpc=item.cpc or cpc)
        known = items.item_numbered(number)
        listed = self._listed.get(number) or Item("")
        # Names drift, so only a whole release is trusted to have the present one.
        given = (listed.name or name) if self._is_release or not known else ""
        known = known or Item(f"Item {number}")
        return Item(given or known.name, number, listed.cpc or cpc or known.cpc)


def _is_cpc(label: str, name: str) -> bool:
    """Whether a code under the bare header "Item Code" is not FAO's own, but CPC's."""
    if label.startswith(("0", "'")) or whole_number(label) is None:
        return True
    by_cpc = items.item_with_cpc(label)
    return by_cpc is not None and by_cpc == items.item_named(name)
