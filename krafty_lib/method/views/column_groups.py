"""One table as several views, so that scikit-learn's pipelines and searches can handle it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from krafty_lib.method.frames import column_names, is_pandas

ColumnGroups: TypeAlias = Sequence[Any] | Mapping[str, Any]


def cut_table(table: Any, groups: ColumnGroups) -> list[Any] | dict[str, Any]:
    """Cut out each group: a list or slice of columns, or one column alone for a 1-D view."""
    if sparse.issparse(table):
        table = sparse.csr_array(table)
    if isinstance(groups, Mapping):
        return {key: _cut(table, group) for key, group in groups.items()}
    if not isinstance(groups, list | tuple):
        raise ValueError(f"view_columns must be a list or dict of groups, not {groups!r}.")
    return [_cut(table, group) for group in groups]


def _cut(table: Any, group: Any) -> Any:
    names = column_names(table) or ()
    width: int = table.shape[1]

    def position(column: Any) -> int:
        if isinstance(column, int | np.integer) and not isinstance(column, bool):
            if -width <= column < width:
                return int(column) % width
        elif isinstance(column, str) and column in names:
            return names.index(column)
        raise ValueError(
            f"view_columns asks for {column!r}, which isn't among the table's {width} columns."
        )

    places: int | list[int]
    if isinstance(group, slice):
        start = position(group.start) if isinstance(group.start, str) else group.start
        # As in pandas, a slice of names includes its last.
        stop = position(group.stop) + 1 if isinstance(group.stop, str) else group.stop
        places = list(range(width)[start : stop : group.step])
    else:
        places = [position(column) for column in group] if np.ndim(group) else position(group)
    if places == []:
        raise ValueError(f"view_columns has an empty group, {group!r}, with n_features={width}.")
    return table.iloc[:, places] if is_pandas(table) else table[:, places]
