"""The questions that a store and a snapshot both answer."""

import operator
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex, TypeVar
from zoneinfo import ZoneInfo

from stemdb import _native
from stemdb.columns import Columns, gather_columns, stream_columns, stream_events
from stemdb.cue import ALL_TIME, Between, Cue, Instant, Period, Terms, as_cue
from stemdb.errors import InvalidArgument, NotFound
from stemdb.handle import Handle
from stemdb.keywords import as_dict
from stemdb.nodes import Nodes
from stemdb.results import Event, Explanation, Hit, Info
from stemdb.schema import Schema
from stemdb.zones import FileZone, load_zone

SomeReader = TypeVar("SomeReader", bound="Reader")
Names = str | Iterable[str] | None


class Reader:
    """A snapshot, and the base of Store. It is safe to share between threads, and never waits.

    While a snapshot or an unfinished iterator lives, writers cannot reuse the space that they free.
    """

    def __init__(self, handle: Handle[Any]) -> None:
        self._handle = handle

    @property
    def _reader(self) -> _native.Store | _native.Snapshot:
        reader: _native.Store | _native.Snapshot = self._handle.get()
        return reader

    def close(self) -> None:
        """Lets go of the file. Snapshots and iterators made from this stay usable."""
        self._handle.close()

    def __enter__(self: SomeReader) -> SomeReader:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        """True even when empty, so that `store or other` never swaps stores."""
        return True

    def __len__(self) -> int:
        return self._reader.size()

    def __iter__(self) -> Iterator[Event]:
        return self.events()

    def __reversed__(self) -> Iterator[Event]:
        return self.events(reverse=True)

    def __contains__(self, event_id: object) -> bool:
        return isinstance(event_id, SupportsIndex) and self.get(event_id) is not None

    def __getitem__(self, event_id: SupportsIndex) -> Event:
        event = self.get(event_id)
        if event is None:
            raise NotFound(f"there is no event {event_id}")
        return event

    def get(self, event_id: SupportsIndex) -> Event | None:
        number = operator.index(event_id)
        return self._reader.get(number) if 0 <= number < 2**64 else None

    @property
    def schema(self) -> Schema:
        return self._reader.schema()

    @property
    def zone(self) -> ZoneInfo | FileZone:
        """The store's zone, with the rules that the library follows."""
        return load_zone(self.schema.zone)

    def info(self) -> Info:
        return self._reader.info()

    def properties(self) -> dict[str, str]:
        """See Writer.set_property."""
        return self._reader.properties()

    def snapshot(self) -> "Reader":
        """The store as it is now, whatever is written later."""
        return Reader(Handle(self._reader.snapshot(), "snapshot"))

    def recall(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> list[Hit]:
        """The exact best matches, best first. It takes a Cue, or the arguments of one."""
        reader = self._reader
        return reader.recall(as_cue(cue, keywords, reader.declares))

    def recall_ids(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> list[int]:
        """The ids of the same hits. It is quicker, since it reads no event."""
        reader = self._reader
        return reader.recall_ids(as_cue(cue, keywords, reader.declares))

    def recall_each(self, cues: Iterable[Cue | Terms]) -> list[list[Hit]]:
        """Answers all from one snapshot, on as many threads as the store was opened with."""
        whole = [cue if isinstance(cue, Cue) else Cue(as_dict("each cue", cue)) for cue in cues]
        return self._reader.recall_each(whole)

    def explain(
        self, event_id: int, cue: Cue | Terms | None = None, /, **keywords: Any
    ) -> Explanation:
        """Why the event is, or is not, among the hits of recall() with the other arguments."""
        reader = self._reader
        return reader.explain(as_cue(cue, keywords, reader.declares), event_id)

    def events(
        self,
        during: Period = ALL_TIME,
        *,
        where: Terms | None = None,
        reverse: bool = False,
        channels: Names = None,
    ) -> Iterator[Event]:
        """Those that overlap the period and match `where` in full, in time order.

        Given `channels`, it reads only those channels and fields, which is quicker.
        """
        return stream_events(self._select(during, where, reverse, channels))

    def between(
        self,
        start: Instant | None,
        end: Instant | None,
        *,
        where: Terms | None = None,
        reverse: bool = False,
        channels: Names = None,
    ) -> Iterator[Event]:
        """As events(Between(start, end))."""
        return self.events(Between(start, end), where=where, reverse=reverse, channels=channels)

    def around(
        self, event_id: int, *, before: int = 5, after: int = 5, where: Terms | None = None
    ) -> list[Event]:
        """The event with its neighbours that match `where`, in time order."""
        return self._reader.around(event_id, before, after, where)

    def columns(
        self, during: Period = ALL_TIME, *, where: Terms | None = None, channels: Names = None
    ) -> Columns:
        """The same events as events() gives, as one array per channel and field."""
        return gather_columns(self._select(during, where, False, channels))

    def batches(
        self,
        during: Period = ALL_TIME,
        *,
        where: Terms | None = None,
        channels: Names = None,
        rows: int = 65536,
    ) -> Iterator[Columns]:
        """As columns(), but at most `rows` at a time."""
        if rows < 1:
            raise InvalidArgument("a batch needs at least one row")
        return stream_columns(self._select(during, where, False, channels), rows)

    def _select(
        self, during: Period, where: Terms | None, reverse: bool, channels: Names
    ) -> _native.Cursor:
        if isinstance(channels, str):
            channels = [channels]
        names = None if channels is None else list(channels)
        if names and not all(isinstance(name, str) for name in names):
            raise TypeError("channels takes the names of channels and fields")
        return self._reader.snapshot().select(during, where, reverse, names)

    def nodes(self, field: str) -> Nodes:
        """What the field has learned so far."""
        return Nodes(self._reader.snapshot(), field)
