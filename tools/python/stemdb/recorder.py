"""Appending without waiting for the disk."""

import copy
import os
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace
from typing import Any

from stemdb import _native
from stemdb.arrow import is_table
from stemdb.columns import plain_columns
from stemdb.handle import Handle
from stemdb.keywords import with_keywords
from stemdb.reader import Reader
from stemdb.store import Store


@dataclass(slots=True)
class RecorderStatus:
    """Events that a crash would now lose, that were committed, and that the retention deleted.

    `waits` counts the appends that found the buffer full.
    """

    pending: int
    committed: int
    expired: int
    waits: int


def _close_at_last(recorder: _native.Recorder, process: int) -> None:
    if os.getpid() == process:
        recorder.close()


class Recorder(Reader):
    """Takes events into memory, and commits them in the background. Its questions see them all.

    Until an event is committed, its id and nodes are those that it gets if no other writer commits
    first, so flush() before keeping an id. It is safe to share between threads.
    """

    def __init__(
        self,
        store: Store,
        *,
        interval: float | timedelta | str = 1,
        buffer: int | str = "64MiB",
        wait: float | timedelta | str = 5,
        max_age: float | timedelta | str | None = None,
        max_size: int | str | None = None,
        keep_episodes: bool = False,
    ) -> None:
        """It commits every `interval`, and when it closes or Python exits. Numbers are seconds.

        If uncommitted events fill `buffer` bytes, append waits up to `wait` and then raises Busy.
        `max_age` and `max_size` delete the oldest events for good, and `keep_episodes` first
        consolidates them.
        """
        if not isinstance(store, Store):
            raise TypeError(f"a Recorder takes a Store, not {type(store).__name__}")
        options = SimpleNamespace(
            interval=interval,
            buffer=buffer,
            wait=wait,
            max_age=max_age,
            max_size=max_size,
            keep_episodes=keep_episodes,
        )
        typed = _native.TypedRecorder(store._store.get(), options)
        self._store = copy.copy(store)  # With a handle of its own, since `store` may close first.
        self._store._adopt(store._store.get(), repr(store))
        self._typed = Handle(typed, "recorder")
        self._recorder = Handle(typed.recorder(), "recorder")
        self._finalizer = weakref.finalize(self, _close_at_last, typed.recorder(), os.getpid())
        super().__init__(self._recorder)

    def append(self, event: Any = None, /, **channels: Any) -> None:
        """As Store.append. It also raises the error of a commit that has failed meanwhile.

        The earlier events then stay for the next commit, and this one is not taken.
        A table may not fit the buffer, so it is committed at once, after those events, and by
        the names that the store then has.
        """
        if is_table(event, channels):
            self.flush()
            self._store.append(event)
        else:
            self._typed.get().append(with_keywords("an event", event, channels))

    def append_columns(self, columns: Mapping[str, Any] | None = None, /, **channels: Any) -> None:
        """As append(), for arrays or lists of one length, `time` among them."""
        plain = plain_columns(with_keywords("columns", columns, channels))
        self._typed.get().append_columns(plain)

    def flush(self) -> None:
        """What was appended before is durable when it returns."""
        self._recorder.get().flush()

    def status(self) -> RecorderStatus:
        return self._recorder.get().status()

    def close(self) -> None:
        """Flushes first. If that raises, the recorder is still open."""
        if self._finalizer.alive:
            self._recorder.get().close()
            self._finalizer.detach()
        self._typed.close()
        self._store.close()
        super().close()
