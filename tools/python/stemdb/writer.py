"""One all-or-nothing write of any size."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload

from stemdb import _native
from stemdb.arrow import Table, is_table
from stemdb.columns import plain_columns
from stemdb.cue import Period, Terms
from stemdb.deleting import OMITTED, delete_from, event_id_of
from stemdb.handle import Handle
from stemdb.keywords import as_dict, with_keywords
from stemdb.reader import Reader
from stemdb.results import Appended, Deleted
from stemdb.schema import Channel, Field


class Writer:
    """What Store.write() gives its `with` block. A refused event leaves it as it was."""

    def __init__(self, native: _native.Writer) -> None:
        self._handle = Handle(native, "writer")
        # The native writer is for one thread at a time, and runs without the GIL.
        self._lock = threading.RLock()

    def _commit(self) -> None:
        with self._lock:
            self._handle.get().commit()

    def _close(self) -> None:
        with self._lock:
            self._handle.close()

    @overload
    def append(self, event: Table, /) -> range: ...
    @overload
    def append(self, event: Mapping[str, Any] | None = None, /, **channels: Any) -> Appended: ...
    def append(self, event: Any = None, /, **channels: Any) -> Appended | range:
        """As Store.append. If it refuses a table, the whole write is over."""
        if is_table(event, channels):
            stream = event.__arrow_c_stream__()
            with self._lock:
                first, count = _native.append_stream(self._handle.get(), stream)
            return range(first, first + count)
        with self._lock:
            return self._handle.get().append(with_keywords("an event", event, channels))

    def extend(self, events: Iterable[Mapping[str, Any]]) -> range:
        """Appends each, and returns their ids."""
        first = last = 0
        with self._lock:
            for event in events:
                last = self._handle.get().append(as_dict("each event", event)).id
                first = first or last
        return range(first, last + 1) if first else range(0)

    def append_columns(self, columns: Mapping[str, Any] | None = None, /, **channels: Any) -> range:
        """Takes arrays or lists of one length, `time` among them, and returns the events' ids."""
        plain = plain_columns(with_keywords("columns", columns, channels))
        with self._lock:
            first = self._handle.get().append_columns(plain)
        return range(first, first + len(plain["time"]))

    def replace(
        self, event_id: int, event: Mapping[str, Any] | None = None, /, **channels: Any
    ) -> Appended:
        """Changes the channels and times that are given, as a dict, keywords or both.

        None removes a channel. The others stay, and so does the id.
        """
        changes = with_keywords("an event", event, channels)
        with self._lock, self.snapshot() as present:
            stored = present[event_id_of(event_id)]
            return self._handle.get().replace(stored["_id"], stored | changes)

    def delete(
        self,
        ids: Iterable[int] = OMITTED,
        *,
        during: Period | None = None,
        where: Terms | None = None,
        unless: Terms | None = None,
        preview: bool = False,
    ) -> Deleted:
        """As Store.delete, and it sees this writer's changes."""
        with self._lock:
            return delete_from(self._handle.get(), ids, during, where, unless, preview)

    def snapshot(self) -> Reader:
        """The store as this writer's changes so far would leave it."""
        with self._lock:
            return Reader(Handle(self._handle.get().snapshot(), "snapshot"))

    def add_channel(self, channel: Channel) -> None:
        with self._lock:
            self._handle.get().add_channel(channel)

    def add_field(self, field: Field) -> None:
        """The field first learns from the events already there."""
        with self._lock:
            self._handle.get().add_field(field)

    def set_scale(self, channel: str, scale: Any) -> None:
        """One number or one per part; a timedelta for `time`. "auto" frees a scale."""
        with self._lock:
            self._handle.get().set_scale(channel, scale)

    def set_period(self, channel: str, period: float | Sequence[float] | str) -> None:
        """Makes a channel an angle, as Channel's `period` does. "none" undoes that."""
        with self._lock:
            self._handle.get().set_period(channel, period)

    def set_language(self, channel: str, language: str) -> None:
        """As Channel's `language`. A change indexes all the channel's text again."""
        with self._lock:
            self._handle.get().set_language(channel, language)

    def set_property(self, key: str, value: str | None) -> None:
        """A note that commits with the events, such as how far a log was read. None removes it."""
        with self._lock:
            self._handle.get().set_property(key, value)
