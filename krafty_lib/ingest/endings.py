"""Tells a file that was cut off in its last row from one that only lacks a final line end."""

import numpy as np
from numpy.typing import NDArray

from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.lookup import Codes
from krafty_lib.ingest.tables import Rows

CUT_OFF = "If the row is whole, add a line break after it"

# How many times too small a last amount must be to count as cut: beside all others of its route,
# or, as routes differ more than years do, beside all others of the table.
_ROUTE_SHORTFALL, _TABLE_SHORTFALL = 100, 1000


def refuse_cut_row(
    rows: Rows, codes: dict[str, Codes], amounts: list[NDArray[np.float64]]
) -> int | None:
    """Returns the number of a last row of trade that has no line end but looks whole."""
    n_cells, columns = rows.n_cells_in_open_end, rows.table.columns
    if n_cells is None or codes["reporter"][-1] < 0:
        return None
    row = rows.first_row + rows.frame.height - 1
    is_short = n_cells < len(columns.header) and n_cells <= max(columns.read) + 1
    if is_short or (n_cells - 1 in columns.read and np.isnan([each[-1] for each in amounts]).all()):
        raise rows.table.error(row, f"the file seems cut short within this row. {CUT_OFF}")

    is_same_route = np.logical_and.reduce(
        [codes[thing][:-1] == codes[thing][-1] for thing in ("reporter", "partner", "item")]
    )
    for column, values in zip(columns.amounts, amounts, strict=True):
        others = values[:-1]
        peers = others[is_same_route] / _ROUTE_SHORTFALL
        peers = peers if peers.size else others / _TABLE_SHORTFALL
        if column.at == n_cells - 1 and values[-1] < peers[peers > 0].min(initial=np.inf) < np.inf:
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
