"""Streams of events and of NumPy columns."""

from collections.abc import Iterator, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stemdb import _native
from stemdb.errors import InvalidArgument
from stemdb.results import Event

Columns = dict[str, NDArray[Any]]


def stream_events(rows: _native.Rows) -> Iterator[Event]:
    count = 4  # It grows, so that the first event comes at once and the rest come cheaply.
    while events := rows.next_events(count):
        yield from events
        count = min(2 * count, 128)


def stream_columns(rows: _native.Rows, size: int) -> Iterator[Columns]:
    while len((batch := rows.next_columns(size))["time"]):
        yield batch


def gather_columns(rows: _native.Rows) -> Columns:
    batches = [*stream_columns(rows, 65536), rows.next_columns(1)]  # The last has the dtypes.
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def plain_columns(columns: Mapping[str, Any]) -> dict[str, Sized]:
    """Each as a list, or a contiguous array of float64 numbers or int64 microseconds."""
    return {name: _plain_column(name, column) for name, column in columns.items()}


def _plain_column(name: str, column: Any) -> Sized:
    if isinstance(column, str | bytes | Mapping | set):
        raise TypeError(f"'{name}' takes one value per row, not {type(column).__name__}")
    if not hasattr(column, "__array__"):
        return list(column)
    array = np.asanyarray(column)
    if array.ndim == 0:
        raise TypeError(f"'{name}' takes one value per row, not a single one")
    if array.dtype.kind == "M":
        times = np.ma.filled(array.astype("datetime64[us]"), np.datetime64("NaT", "us"))
        return np.ascontiguousarray(times).view(np.int64)
    if array.dtype.kind == "m":
        raise TypeError(f"'{name}' cannot hold timedelta64; divide it by the unit that you want")
    if array.dtype.kind in "iu" and (array.astype(np.float64).astype(array.dtype) != array).any():
        raise InvalidArgument(f"'{name}' would be rounded; keep identifiers in a symbol channel")
    if array.dtype.kind in "fiub":
        return np.ascontiguousarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    return list(array.tolist())
