"""Reading what users pass as views, in one place."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from krafty_lib.method.arrays import Floats, Matrix, row_blocks
from krafty_lib.method.frames import aligned

ViewsLike: TypeAlias = Sequence[Any] | Mapping[str, Any]
Index: TypeAlias = "pd.Index[Any]"

# Fractional labels that hardly repeat are measurements; fewer rows than this can't show that.
FEWEST_MEASUREMENTS = 20


@dataclass(frozen=True)
class View:
    """One description of the rows: a matrix of features, or a vector of labels."""

    name: str
    values: Matrix
    columns: tuple[Any, ...] | None = None

    @property
    def is_labels(self) -> bool:
        return bool(self.values.ndim == 1)

    def __len__(self) -> int:
        return int(self.values.shape[0])


def read_views(views: ViewsLike) -> tuple[list[View], "Index | None"]:
    """Check the views, and put pandas ones in the row order of the first of them."""
    if isinstance(views, Mapping):
        named = {f"view {key!r}": view for key, view in views.items()}
    elif isinstance(views, list | tuple) or getattr(views, "ndim", None) == 3:
        named = {f"view {position}": view for position, view in enumerate(views)}
    else:
        raise ValueError(
            f"views must be a list or dict of two or more views, not one {type(views).__name__}."
        )
    if len(named) < 2:
        raise ValueError(f"Joint clustering needs at least two views, but got {len(named)}.")

    index, index_owner = None, ""
    read: list[View] = []
    for name, given in named.items():
        if isinstance(given, pd.DataFrame | pd.Series):
            if index is None:
                index, index_owner = given.index, name
            given = aligned(name, given, index, index_owner)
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
    if not np.isfinite(weights).all():
        raise ValueError("sample_weight contains NaN or infinity.")
    if (weights < 0).any():
        raise ValueError("sample_weight contains a negative weight.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return weights


def read_matrix(name: str, given: Any) -> Matrix:
    """Return finite real numbers as a 2-D array or a CSR array, copying only if need be."""
    if sparse.issparse(given):
        matrix = sparse.csr_array(given, copy=True)
        matrix.sum_duplicates()
    else:
        matrix = _array(name, given)
    if matrix.ndim != 2 or not all(matrix.shape):
        raise ValueError(f"{name} must have rows and columns, but has shape {matrix.shape}.")
    if matrix.dtype.kind == "O":
        try:
            matrix = np.where(pd.isna(matrix), np.nan, matrix).astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} is 2-D, so it must hold numbers: {error}.") from error
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"{name} is 2-D, so it must hold real numbers, not {matrix.dtype}.")
    if sparse.issparse(matrix):
        bad = np.flatnonzero(~np.isfinite(matrix.data))
        _refuse_missing(name, np.searchsorted(matrix.indptr, bad, side="right") - 1)
        return matrix.astype(float, copy=False)
    for rows in row_blocks(*matrix.shape):
        if not np.isfinite(matrix[rows]).all():
            _refuse_missing(name, rows.start + np.nonzero(~np.isfinite(matrix[rows]))[0])
    return matrix


def _read(name: str, given: Any) -> View:
    if sparse.issparse(given) and given.ndim == 1:
        given = given.toarray()
    if isinstance(given, list | tuple) and not any(map(_is_row, given)):
        given = pd.Series(given)  # NumPy would turn 1 and "1" into the same string
    columns = tuple(given.columns) if hasattr(given, "columns") else None
    values = given if sparse.issparse(given) else _array(name, given)
    if values.ndim != 1:
        return View(name, read_matrix(name, values), columns)
    if not len(values):
        raise ValueError(f"{name} has no rows.")
    if values.dtype.kind == "O" and not all(
        issubclass(kind, Hashable) for kind in set(map(type, values))
    ):
        raise ValueError(
            f"{name} is 1-D, so it is read as labels, but it holds lists or arrays. "
            "Stack rows of features into a matrix: np.stack(values)."
        )
    is_float = values.dtype.kind == "f"
    _refuse_missing(name, np.flatnonzero(~np.isfinite(values) if is_float else pd.isna(values)))
    if is_float and (values % 1).any():
        n_distinct = len(pd.unique(values))
        if n_distinct > max(FEWEST_MEASUREMENTS, len(values) / 2):
            raise ValueError(
                f"{name} is 1-D, so it is read as labels, but it holds {n_distinct} different "
                "fractions. Pass a single feature as a column: values.reshape(-1, 1)."
            )
    return View(name, values)


def _is_row(item: object) -> bool:
    """A tuple of numbers is a row of features; any other tuple is a label."""
    if isinstance(item, tuple):
        return all(isinstance(part, int | float | np.number) for part in item)
    return isinstance(item, list | np.ndarray)


def _array(name: str, given: Any) -> Any:
    if np.ma.is_masked(given):
        _refuse_missing(name, np.nonzero(np.ma.getmaskarray(given))[0])
    try:
        return np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} has rows of unequal length.") from error


def _refuse_missing(name: str, rows: Any) -> None:
    if len(rows):
        raise ValueError(f"{name} has a missing value (NaN) or an infinity in row {rows[0]}.")
