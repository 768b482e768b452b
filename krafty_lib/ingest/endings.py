"""Tells a file that was cut off in its last row from one that only lacks a final line end."""

import numpy as np
from numpy.typing import NDArray

from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.lookup import Codes
from krafty_lib.ingest.tables import Rows

CUT_OFF = "If the row is whole, add a line break after it"

# A number that has lost two digits or more is this many times too small.
_SHORTFALL = 100


def refuse_cut_row(
    rows: Rows, codes: dict[str, Codes], amounts: list[NDArray[np.float64]]
) -> int | None:
    """Returns the number of a last row of trade that has no line end but looks whole."""
    n_cells, columns = rows.n_cells_in_open_end, rows.table.columns
    if n_cells is None or codes["reporter"][-1] < 0:
        return None
    row = rows.first_row + rows.frame.height - 1
    if n_cells < len(columns.header) and n_cells <= max(columns.read) + 1:
        cause = f"the file is cut short after {n_cells} of the row's {len(columns.header)} cells"
        raise rows.table.error(row, f"{cause}. {CUT_OFF}")

    is_same_route = np.logical_and.reduce(
        [codes[thing][:-1] == codes[thing][-1] for thing in ("reporter", "partner", "item")]
    )
    for column, values in zip(columns.amounts, amounts, strict=True):
        peers = values[:-1][is_same_route] if is_same_route.any() else values[:-1]
        smallest = peers[peers > 0].min(initial=np.inf)
        if column.at == n_cells - 1 and _SHORTFALL * values[-1] < smallest < np.inf:
            raise rows.table.error(
                row,
                f"the file seems cut short: it stops without a line end at the amount "
                f"'{rows.text(column.at, -1)}', far below those like it. {CUT_OFF}",
            )
    return row


def refuse_open_end(inventory: Inventory) -> None:
    """For a source whose last version had a line end after its last row."""
    for record in inventory.tables:
        if record.open_row:
            cause = "the file seems cut short: unlike its last version, it stops without a line end"
            raise record.table.error(record.open_row, f"{cause}. {CUT_OFF}")
