"""Streams of events and of NumPy columns."""

from collections.abc import Iterator, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stemdb import _native
from stemdb.errors import InvalidArgument
from stemdb.results import Event

Columns = dict[str, NDArray[Any]]


def stream_events(cursor: _native.Cursor) -> Iterator[Event]:
    count = 4  # It grows, so that the first event comes at once and the rest come cheaply.
    while events := cursor.next_events(count):
        yield from events
        count = min(2 * count, 128)


def stream_columns(cursor: _native.Cursor, size: int) -> Iterator[Columns]:
    while len((batch := cursor.next_columns(size))["time"]):
        yield batch


def gather_columns(cursor: _native.Cursor) -> Columns:
    batches = [*stream_columns(cursor, 65536), cursor.next_columns(1)]  # The last has the dtypes.
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def plain_columns(columns: Mapping[str, Any]) -> dict[str, Sized]:
    """Each as a list, or a contiguous array of float64 numbers or int64 microseconds."""
    return {name: _plain_column(name, column) for name, column in columns.items()}


def _plain_column(name: str, column: Any) -> Sized:
    if isinstance(column, str | bytes | Mapping | set):
        raise TypeError(f"'{name}' takes one value per row, not {type(column).__name__}")
    if not hasattr(column, "__array__"):
        return list(column)
    # Unless it is asked for UTC, pandas makes an object of each time that has a zone.
    array = np.asanyarray(column, "datetime64[us]" if _has_zone(column) else None)
    if array.ndim == 0:
        raise TypeError(f"'{name}' takes one value per row, not a single one")
    kind = array.dtype.kind
    if kind in "Mm" and np.ma.filled(np.isnat(array), True).all():
        return [None] * len(array)
    if kind == "M":
        return _plain_times(name, column, array)
    if kind == "m":
        raise TypeError(f"'{name}' cannot hold timedelta64; divide it by the unit that you want")
    if kind not in "fiub":
        return _own_rows(column, array)
    numbers = np.ascontiguousarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    if numbers.ndim == 1 and np.isnan(numbers).all():
        return [None] * len(numbers)  # It suits a channel of any width.
    # Integers this large may have been rounded, here or on their way into an array with NaN.
    # Row by row, each is checked as a single value is.
    holds_floats = kind == "f" and array is column
    if not holds_floats and ((numbers >= 2.0**53) | (numbers <= -(2.0**53))).any():
        return _own_rows(column, array)
    return numbers


def _plain_times(name: str, column: Any, array: NDArray[Any]) -> Sized:
    """NumPy's times are UTC. Other libraries can state a zone, so theirs must."""
    if array is not column and not _has_zone(column):
        if np.datetime_data(array.dtype)[0] == "D":
            return _own_rows(column, array)  # Dates, which are in the store's zone.
        raise InvalidArgument(
            f"the times in '{name}' have no time zone; give them one, as with pandas' "
            "tz_localize(store.zone) for local times, or tz_localize('UTC') for those of columns()"
        )
    times = np.ma.filled(array.astype("datetime64[us]"), np.datetime64("NaT", "us"))
    return np.ascontiguousarray(times).view(np.int64)


def _has_zone(column: Any) -> bool:
    """Whether the type of a pandas, Arrow or Polars column states one."""
    dtype = column.dtype if hasattr(column, "dtype") else getattr(column, "type", None)
    dtype = getattr(dtype, "pyarrow_dtype", dtype)
    return any(getattr(dtype, name, None) is not None for name in ("tz", "time_zone"))


def _own_rows(column: Any, array: NDArray[Any]) -> list[Any]:
    """The values as the column's library holds them, since NumPy forces them into one type."""
    if hasattr(column, "itertuples"):
        return list(column.itertuples(index=False, name=None))
    for method in ("to_pylist", "iter_rows", "to_list", "tolist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(array.tolist())
