"""Answers that Arrow's consumers take whole, and the tables that append() takes."""

import weakref
from collections.abc import Iterable, Iterator
from typing import Any, Generic, Protocol, SupportsIndex, TypeGuard, TypeVar, overload

from stemdb import _native, notebook
from stemdb.columns import stream_events
from stemdb.errors import InvalidArgument
from stemdb.handle import Handle
from stemdb.results import Event, Group, Hit

Item = TypeVar("Item")
SomeAnswer = TypeVar("SomeAnswer", bound="_Answer[Any]")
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


class _Answer(Generic[Item]):
    """Acts as a list, and knows its columns even when it is empty.

    It is neither a list nor a Sequence, since pyarrow and Polars would not ask one for its stream.
    """

    def __init__(self, items: list[Item], heading: _native.Heading) -> None:
        self._items = items
        self._heading = heading

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self: SomeAnswer, index: slice) -> SomeAnswer: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(self._items[index], self._heading)
        return self._items[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._items[index] = value

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        del self._items[index]

    def __getattr__(self, name: str) -> Any:
        """The methods of a list, such as sort()."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._items, name)

    def __eq__(self, other: object) -> bool:
        return self._items == (other._items if isinstance(other, _Answer) else other)

    def __add__(self, other: Iterable[Item]) -> list[Item]:
        return [*self, *other]

    def __iadd__(self: SomeAnswer, other: Iterable[Any]) -> SomeAnswer:  # type: ignore[misc]
        self._items += other
        return self

    def __radd__(self, other: Iterable[Item]) -> list[Item]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(self._items)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._items,)


class Hits(_Answer[SomeHit]):
    """Hits, and a table of their events with a `_score`."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._heading.hit_stream(self._items)

    def _repr_html_(self) -> str:
        return notebook.hits_table(self._items, self._heading.schema())


class Groups(_Answer[Group]):
    """Groups, and a table with a row for each."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._heading.group_stream(self._items)

    def _repr_html_(self) -> str:
        return notebook.groups_table(self._items, self._heading.schema())
