"""A store of events in one file."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, overload

from stemdb import _native
from stemdb.altering import Altered, alter_in
from stemdb.arrow import Table
from stemdb.cue import Period, Terms
from stemdb.deleting import OMITTED, delete_from
from stemdb.episodes import Episodes
from stemdb.errors import InvalidArgument
from stemdb.handle import Handle
from stemdb.keywords import with_keywords
from stemdb.reader import Reader
from stemdb.results import Appended, Deleted
from stemdb.schema import Channel, Field, Schema
from stemdb.writer import Writer

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def native_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InvalidArgument("the path holds a null character")
    return encoded


class Store(Reader):
    """Each question sees the latest commit, and each change is one write, durable on return.

    It is safe to share between threads. A child process opens the store itself.
    """

    def __init__(
        self,
        path: Path,
        schema: Schema | None = None,
        *,
        read_only: bool = False,
        threads: int = 1,
        timeout: float | timedelta | str | None = None,
    ) -> None:
        """With a schema, it creates the store or adds what the store lacks.

        A long scan, a large append or recall_each() may use `threads` threads. A write that has
        waited `timeout` (seconds, if a number) for another writer raises Busy.
        """
        opened = _native.open(native_path(path), schema, read_only, threads, timeout)
        self._adopt(opened, f"Store({os.fsdecode(path)!r})")

    @classmethod
    def in_memory(
        cls,
        schema: Schema | None = None,
        *,
        threads: int = 1,
        timeout: float | timedelta | str | None = None,
    ) -> "Store":
        """A new store with no file, which goes when it is closed. backup() saves it."""
        store = cls.__new__(cls)
        store._adopt(_native.in_memory(schema or Schema(), threads, timeout), "Store.in_memory()")
        return store

    def _adopt(self, opened: _native.Store, origin: str) -> None:
        self._store = Handle(opened, "store")
        self._origin = origin
        self._scope: dict[str, str] = {}
        super().__init__(self._store)

    def __repr__(self) -> str:
        scoped = f".scoped({self._scope!r})" if self._scope else ""
        return self._origin + scoped

    def scoped(self, labels: Mapping[str, str] | None = None, /, **channels: str) -> "Store":
        """A handle that sees only the events with these labels, and gives them to what it writes.

        It has properties of its own. The schema, to which it can only add channels, automatic
        scales and the run of ids stay shared. Nodes and episodes are refused. Closing one handle
        leaves the other open.
        """
        scope = with_keywords("a scope", labels, channels)
        for name, label in scope.items():
            if not isinstance(label, str):
                raise TypeError(f"the scope takes a str for '{name}', not {type(label).__name__}")
        narrowed = copy.copy(self)
        narrowed._handle = narrowed._store = Handle(self._store.get().scoped(scope), "store")
        narrowed._scope = self._scope | scope
        return narrowed

    @contextmanager
    def write(self) -> Iterator[Writer]:
        """Commits when the `with` block ends, and discards everything if it raises.

        It waits for any other writer, up to the store's `timeout`, and others wait for it.
        """
        writer = Writer(self._store.get().write())
        try:
            yield writer
            writer._commit()
        finally:
            writer._close()

    @overload
    def append(self, event: Table, /) -> range: ...
    @overload
    def append(self, event: Mapping[str, Any] | None = None, /, **channels: Any) -> Appended: ...
    def append(self, event: Any = None, /, **channels: Any) -> Appended | range:
        """Takes a dict, keywords or both. Without a `time`, the event happens now.

        Or it takes all or none of the rows of whatever has `__arrow_c_stream__`, adds the channels
        that those need, and returns their ids.
        """
        with self.write() as writer:
            appended: Appended | range = writer.append(event, **channels)
        return appended

    def extend(self, events: Iterable[Mapping[str, Any]]) -> range:
        """Appends all or none, and returns their ids."""
        with self.write() as writer:
            return writer.extend(events)

    def append_columns(self, columns: Mapping[str, Any] | None = None, /, **channels: Any) -> range:
        """Takes arrays or lists of one length, `time` among them, and returns the events' ids."""
        with self.write() as writer:
            return writer.append_columns(columns, **channels)

    def replace(
        self, event_id: int, event: Mapping[str, Any] | None = None, /, **channels: Any
    ) -> Appended:
        """See Writer.replace."""
        with self.write() as writer:
            return writer.replace(event_id, event, **channels)

    def add_channel(self, channel: Channel) -> None:
        with self.write() as writer:
            writer.add_channel(channel)

    def add_field(self, field: Field) -> None:
        """The field first learns from the events already there."""
        with self.write() as writer:
            writer.add_field(field)

    def alter(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        drop: str | Iterable[str] = (),
        kind: Mapping[str, str | Channel] | None = None,
        missing: str | Iterable[str] = (),
        drop_scripts: bool = False,
        allow_loss: bool = False,
        preview: bool = False,
    ) -> Altered:
        """Renames or drops channels and fields, and converts channels, all by their present names.

        A kind is as for import_files(), or a Channel. In those channels, the words in `missing`
        mean no value. It refuses to lose values that do not convert, or episodes whose events were
        dropped, without `allow_loss`, and to drop the scripts in its way without `drop_scripts`.
        """
        switches = {"drop_scripts": drop_scripts, "allow_loss": allow_loss, "preview": preview}
        return alter_in(self._store.get(), rename, drop, kind, missing, **switches)

    def delete(
        self,
        ids: Iterable[int] = OMITTED,
        *,
        during: Period | None = None,
        where: Terms | None = None,
        unless: Terms | None = None,
        preview: bool = False,
    ) -> Deleted:
        """Removes for good the events with these ids, or else those in the period that match.

        Labels, nodes, episodes and mems that only they supported go too. Their bytes stay in the
        file's free space until compact().
        """
        return delete_from(self._store.get(), ids, during, where, unless, preview)

    @property
    def episodes(self) -> Episodes:
        return Episodes(self._store)
