"""Matching the rows and columns of data frames by name. It imports nothing heavy."""

import sys
from collections.abc import Sequence
from typing import Any

from krafty_lib.method.arrays import Floats


def is_pandas(given: Any) -> bool:
    pandas = sys.modules.get("pandas")  # whoever holds a DataFrame has imported it
    return pandas is not None and isinstance(given, pandas.DataFrame | pandas.Series)


def is_networkx(given: Any) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(given, networkx.Graph)


def column_names(given: Any) -> tuple[Any, ...] | None:
    return tuple(given.columns) if hasattr(given, "columns") else None


def indexed_like(given: Any, points: Floats) -> Any:
    """Give an embedding the index of its pandas input, so that it still aligns with other views."""
    return sys.modules["pandas"].DataFrame(points, given.index) if is_pandas(given) else points


def column_order(
    name: str, given: Sequence[Any] | None, fitted: Sequence[Any] | None
) -> list[int] | slice:
    """Where the `fitted` columns stand among those `given`. Without names, order decides."""
    if given is None or fitted is None or given == fitted:
        return slice(None)
    place = {column: position for position, column in enumerate(given)}
    if len(place) < len(given) or len(given) != len(fitted) or place.keys() != set(fitted):
        raise ValueError(f"The columns of {name} aren't those that it was fitted with.")
    return [place[column] for column in fitted]


def with_columns(name: str, table: Any, fitted: Sequence[Any] | None) -> Any:
    """Put a DataFrame's columns in the `fitted` order."""
    order = column_order(name, column_names(table), fitted)
    if isinstance(order, slice):
        return table
    return table.iloc[:, order] if is_pandas(table) else table[:, order]


def is_labelled_square(given: Any) -> bool:
    """Whether a DataFrame's rows and columns have the same names, in any order."""
    return is_pandas(given) and given.ndim == 2 and set(given.index) == set(given.columns)


def aligned(name: str, table: Any, index: Any, owner: str) -> Any:
    """Return a DataFrame or Series in the order of `index`, which must hold the same rows."""
    index = sys.modules["pandas"].Index(index) if isinstance(index, tuple) else index
    if table.index.equals(index):
        return table
    lacking, extra = index[~index.isin(table.index)], table.index[~table.index.isin(index)]
    if len(lacking) or len(extra):
        raise ValueError(
            f"The index of {name} doesn't match that of {owner}: it lacks {len(lacking)} rows "
            f"{lacking[:3].tolist()} and has {len(extra)} others {extra[:3].tolist()}."
        )
    if index.has_duplicates or table.index.has_duplicates:
        raise ValueError(f"{name} can't be aligned with {owner}: an index has repeated entries.")
    return table.reindex(index)
