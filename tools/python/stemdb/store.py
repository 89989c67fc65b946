"""A store of events in one file."""

import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import numpy as np

from stemdb import _native
from stemdb.cue import ALL_TIME, Period, Terms
from stemdb.episodes import Episodes
from stemdb.errors import InvalidArgument
from stemdb.handle import Handle
from stemdb.keywords import as_dict
from stemdb.reader import Reader
from stemdb.results import Appended, Deleted
from stemdb.schema import Channel, Field, Schema
from stemdb.writer import Writer

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_OMITTED: Any = object()


def native_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InvalidArgument("the path holds a null character")
    return encoded


def _ids(given: Iterable[int]) -> list[int]:
    ids = [*given]
    if any(isinstance(each, bool | np.bool_) for each in ids):  # True would delete event 1.
        raise TypeError("'ids' takes event ids, not a mask of booleans")
    return [operator.index(each) for each in ids]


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

        A long scan or recall_each() may use `threads` threads. A write that has waited `timeout`
        (seconds, if a number) for another writer raises Busy.
        """
        opened = _native.open(native_path(path), schema, read_only, threads, timeout)
        self._store = Handle(opened, "store")
        self._path = os.fsdecode(path)
        super().__init__(self._store)

    def __repr__(self) -> str:
        return f"Store({self._path!r})"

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

    def append(self, event: Mapping[str, Any] | None = None, /, **channels: Any) -> Appended:
        """Takes a dict, keywords or both. Without a `time`, the event happens now."""
        with self.write() as writer:
            return writer.append(event, **channels)

    def extend(self, events: Iterable[Mapping[str, Any]]) -> range:
        """Appends all or none, and returns their ids."""
        with self.write() as writer:
            return writer.extend(events)

    def append_columns(self, columns: Mapping[str, Any] | None = None, /, **channels: Any) -> range:
        """Takes arrays or lists of one length, `time` among them, and returns the events' ids."""
        with self.write() as writer:
            return writer.append_columns(columns, **channels)

    def add_channel(self, channel: Channel) -> None:
        with self.write() as writer:
            writer.add_channel(channel)

    def add_field(self, field: Field) -> None:
        """The field first learns from the events already there."""
        with self.write() as writer:
            writer.add_field(field)

    def delete(
        self,
        ids: Iterable[int] = _OMITTED,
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
        store = self._store.get()
        if during is None and where is None and unless is None:
            chosen = [] if ids is _OMITTED else _ids(ids)
            return _native.delete(store, chosen, None, None, None, preview)
        if ids is not _OMITTED:
            raise InvalidArgument("choose events by ids, or by `during` and `where`, but not both")
        terms = {} if where is None else as_dict("'where'", where)
        spared = {} if unless is None else as_dict("'unless'", unless)
        if during is None and not terms and not spared:
            empty = "unless" if where is None else "where"
            raise InvalidArgument(f"`{empty}` is empty; to delete everything, give a period")
        period = ALL_TIME if during is None else during
        return _native.delete(store, [], period, terms, spared, preview)

    @property
    def episodes(self) -> Episodes:
        return Episodes(self._store)
