"""Answers that Arrow's consumers take whole, and the tables that append() takes."""

import weakref
from collections.abc import Iterator
from typing import Any, Protocol, TypeGuard, TypeVar

from stemdb import _native, notebook
from stemdb.columns import stream_events
from stemdb.errors import InvalidArgument
from stemdb.handle import Handle
from stemdb.results import Event, Group, Hit

Item = TypeVar("Item")
SomeHit = TypeVar("SomeHit", bound=Hit)


class Table(Protocol):
    """Whatever gives an Arrow stream: a store, a DataFrame, a query's result and so on."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def is_table(given: object, keywords: dict[str, Any]) -> TypeGuard[Table]:
    """A row of a DataFrame has a stream too, but is one event."""
    if not hasattr(given, "__arrow_c_stream__") or getattr(given, "ndim", None) == 1:
        return False
    if keywords:
        raise TypeError(f"a table takes no keywords; give it a column '{next(iter(keywords))}'")
    return True


class Selection(Iterator[Event]):
    """An iterator of events. Each Arrow stream has them all, however far the iterator has come.

    The streams read the iterator's snapshot, or once it has ended, the store as it then is.
    """

    def __init__(
        self, origin: Handle[Any], snapshot: _native.Snapshot, chosen: _native.Selection
    ) -> None:
        self._origin = weakref.ref(origin)  # An iterator that has ended keeps no file open.
        self._snapshot: _native.Snapshot | None = snapshot
        self._chosen = chosen
        self._events: Iterator[Event] = stream_events(snapshot.select(chosen))

    def __next__(self) -> Event:
        try:
            return next(self._events)
        except BaseException:
            self._snapshot = None
            raise

    def close(self) -> None:
        """Ends the iterator, and lets go of its snapshot."""
        self._events = iter(())
        self._snapshot = None

    def _source(self) -> _native.Snapshot:
        if (snapshot := self._snapshot) is None:
            if (origin := self._origin()) is None:
                raise InvalidArgument("the selection has ended, and its store is closed")
            snapshot = origin.get().snapshot()
        return snapshot

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _native.selection_stream(self._source(), self._chosen)

    def _repr_html_(self) -> str:
        cursor = self._source().select(self._chosen)
        return notebook.events_table(cursor.next_events(notebook.ROWS + 1), cursor.schema())


class _Unlisted:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__()


class _Answer(list[Item]):
    """A list that knows its columns even when it is empty. Slices and copies are plain lists."""

    _heading: _native.Heading

    def to_arrow(self: Table) -> Table:
        """The same table, for pyarrow, pandas and Polars, which take any list for a mere list."""
        return _Unlisted(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, ([*self],)


class Hits(_Answer[SomeHit]):
    """A list of hits, and a table of their events with a `_score`."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._heading.hit_stream(self)

    def _repr_html_(self) -> str:
        return notebook.hits_table(self, self._heading.schema())


class Groups(_Answer[Group]):
    """A list of groups, and a table with a row for each."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._heading.group_stream(self)

    def _repr_html_(self) -> str:
        return notebook.groups_table(self, self._heading.schema())
