"""Reading what users pass as views, in one place."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from krafty_lib.method.arrays import Floats, Matrix, row_blocks
from krafty_lib.method.frames import aligned, column_names, is_networkx, is_pandas

Index: TypeAlias = "pd.Index[Any]"

# A column with this many times more distinct numbers than words is of numbers, with typing errors.
NUMBERS_PER_WORD = 10


@dataclass(frozen=True)
class View:
    """One description of the rows: a matrix of features, or a vector of labels."""

    name: str
    values: Matrix  # a DataFrame, if some of the columns are categorical
    columns: tuple[Any, ...] | None = None

    @property
    def is_labels(self) -> bool:
        return bool(self.values.ndim == 1)

    def __len__(self) -> int:
        return int(self.values.shape[0])


def view_name(key: object) -> str:
    """What messages call the view with this key or position."""
    return f"view {key!r}"


def read_views(views: Any) -> tuple[list[View], "Index | None"]:
    """Check the views, and give the pandas ones the same rows in one order."""
    if isinstance(views, Mapping):
        named = {view_name(key): view for key, view in views.items()}
    elif isinstance(views, list | tuple) or getattr(views, "ndim", None) == 3:
        named = {view_name(position): view for position, view in enumerate(views)}
    else:
        raise ValueError(
            f"views must be a list or dict of two or more views, not one {type(views).__name__}. "
            "To cut one table into views, set view_columns."
        )
    if len(named) < 2:
        raise ValueError(f"Joint clustering needs at least two views, but got {len(named)}.")

    index = _all_rows({name: view.index for name, view in named.items() if is_pandas(view)})
    read: list[View] = []
    for name, given in named.items():
        if index is not None and is_pandas(given) and not given.index.equals(index):
            given = _with_rows(given, index)
        view = _read(name, given)
        if read and len(view) != len(read[0]):
            raise ValueError(f"{name} has {len(view)} rows, but {read[0].name} has {len(read[0])}.")
        read.append(view)
    return read, index


def read_weights(sample_weight: Any, n_rows: int, index: "Index | None") -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    if index is not None and isinstance(sample_weight, pd.Series):
        sample_weight = aligned("sample_weight", sample_weight, index, "the views")
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    if not 0 <= weights.min() <= weights.max() < np.inf:
        raise ValueError("sample_weight contains NaN, infinity or a negative weight.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return weights


def read_matrix(name: str, given: Any, *, allow_missing: bool = False) -> Matrix:
    """Return real numbers as a 2-D array or a CSR array, copying only if need be."""
    if sparse.issparse(given):
        matrix = sparse.csr_array(given, copy=True)
        matrix.sum_duplicates()
    else:
        matrix = _array(name, given)
    _check_shape(name, matrix.shape)
    if matrix.dtype.kind == "O":
        try:
            matrix = np.where(pd.isna(matrix), np.nan, matrix).astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} is 2-D, so it must hold numbers: {error}.") from error
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"{name} is 2-D, so it must hold real numbers, not {matrix.dtype}.")
    fault = "an infinity" if allow_missing else "a missing value (NaN) or an infinity"
    if (row := _first_bad_row(matrix, allow_missing)) is not None:
        raise ValueError(f"{name} has {fault} in row {row}.")
    return matrix.astype(float, copy=False) if sparse.issparse(matrix) else matrix


def _first_bad_row(matrix: Matrix, allow_missing: bool) -> int | None:
    def is_bad(numbers: Floats) -> Any:
        return np.isinf(numbers) if allow_missing else ~np.isfinite(numbers)

    if sparse.issparse(matrix):
        bad = np.flatnonzero(is_bad(matrix.data))
        return int(np.searchsorted(matrix.indptr, bad[0], side="right")) - 1 if len(bad) else None
    for rows in row_blocks(*matrix.shape):
        if (marks := is_bad(matrix[rows])).any():
            return int(rows.start + marks.any(axis=1).argmax())
    return None


def _all_rows(indexes: dict[str, Index]) -> "Index | None":
    """The rows of the first pandas view, then those that only later ones have."""
    if not indexes:
        return None
    first = next(iter(indexes.values()))
    if all(index.equals(first) for index in indexes.values()):
        return first
    for name, index in indexes.items():
        if index.has_duplicates:
            raise ValueError(f"{name} can't be aligned: its index has repeated entries.")
        if not any(index.isin(other).any() for key, other in indexes.items() if key != name):
            raise ValueError(
                f"The index of {name} shares no row with any other view's: it starts "
                f"{index[:3].tolist()}."
            )
    return reduce(lambda rows, more: rows.append(more[~more.isin(rows)]), indexes.values())


def _with_rows(table: Any, index: Index) -> Any:
    # Whole-number labels would turn into measurements if the gaps made them floats.
    is_codes = table.ndim == 1 and table.dtype.kind in "iub" and len(table) < len(index)
    return (table.astype(object) if is_codes else table).reindex(index)


def _read(name: str, given: Any) -> View:
    if is_networkx(given):
        raise ValueError(f"{name} is a graph: pass AdjacencyEmbedding().fit_transform(graph).")
    if sparse.issparse(given):
        if given.ndim == 2:
            return View(name, read_matrix(name, given, allow_missing=True))
        given = given.toarray()
    if isinstance(given, list | tuple) and not any(map(_is_row, given)):
        given = pd.Series(given)  # NumPy would turn 1 and "1" into the same string
    columns, values = column_names(given), _array(name, given)
    if values.ndim == 1:
        is_declared = isinstance(getattr(given, "dtype", None), pd.CategoricalDtype)
        return View(name, _labels(name, values.astype(object) if is_declared else values))
    dtypes = given.dtypes if is_pandas(given) else []
    declared = {c for c, dtype in enumerate(dtypes) if isinstance(dtype, pd.CategoricalDtype)}
    if declared or values.dtype.kind in "OUS":
        _check_shape(name, values.shape)
        names = columns or range(values.shape[1])
        table = pd.DataFrame(
            {
                c: pd.Series(column, dtype=object)
                if c in declared
                else _column(f"Column {names[c]!r} of {name}", column)
                for c, column in enumerate(values.T)
            }
        )
        if any(dtype.kind == "O" for dtype in table.dtypes):
            return View(name, table, columns)
        values = table.to_numpy()
    return View(name, read_matrix(name, values, allow_missing=True), columns)


def _column(name: str, cells: Any) -> "pd.Series[Any]":
    """Numbers as floats, and anything else as categories."""
    column = pd.Series(_labels(name, cells), dtype=object)
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    words = column[numbers.isna() & column.notna()]
    if words.empty:
        read_matrix(name, numbers.to_frame(), allow_missing=True)
        return numbers
    if numbers.nunique() > NUMBERS_PER_WORD * words.nunique():
        raise ValueError(
            f"{name} holds numbers, but also {words.iloc[0]!r} in row {words.index[0]}. "
            'Write a missing value as NaN, or give the column the dtype "category".'
        )
    return column


def _labels(name: str, values: Any) -> Any:
    if not len(values):
        raise ValueError(f"{name} has no rows.")
    if values.dtype.kind == "O" and not all(
        issubclass(kind, Hashable) for kind in set(map(type, values))
    ):
        raise ValueError(
            f"{name} is 1-D, so it is read as labels, but it holds lists or arrays. "
            "Stack rows of features into a matrix: np.stack(values)."
        )
    if values.dtype.kind == "f":
        read_matrix(name, values[:, None], allow_missing=True)
    return values


def _is_row(item: object) -> bool:
    """A tuple of numbers is a row of features; any other tuple is a label."""
    if isinstance(item, tuple):
        return all(isinstance(part, int | float | np.number) for part in item)
    return isinstance(item, list | np.ndarray)


def _check_shape(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not all(shape):
        raise ValueError(f"{name} must have rows and columns, but has shape {shape}.")


def _array(name: str, given: Any) -> Any:
    if np.ma.is_masked(given):
        return np.where(given.mask, None, given.data)
    try:
        return np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} has rows of unequal length.") from error
