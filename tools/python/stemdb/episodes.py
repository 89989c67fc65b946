"""Learns how things usually go, keeps what was unusual, and reconstructs the rest."""

import builtins
import threading
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, Literal

from stemdb import _native, notebook
from stemdb.cue import ALL_TIME, Instant, Period
from stemdb.episode_types import (
    Consolidation,
    Episode,
    Forgetting,
    Layout,
    Outlook,
    Recipe,
    Reconstruction,
    Script,
)
from stemdb.handle import Handle
from stemdb.keywords import with_keywords
from stemdb.reader import Reader
from stemdb.schema import Schema


class EpisodeList(list[Episode]):
    """A list that notebooks show as a table."""

    _schema = Schema()

    def _repr_html_(self) -> str:
        return notebook.episodes_table(self, self._schema)


class Watcher:
    """Follows a stream with one script, for as long as the stream lasts."""

    def __init__(self, native: _native.Watcher) -> None:
        self._native = native
        self._lock = threading.Lock()

    def observe(self, event: Mapping[str, Any] | None = None, /, **channels: Any) -> list[Outlook]:
        """One outlook for each step that the event starts. The event need not be stored."""
        with self._lock:
            return self._native.observe(with_keywords("an event", event, channels))

    def advance(self, time: Instant) -> list[Outlook]:
        """Each actor's outlook at that time, if no event comes first. No later answer changes."""
        with self._lock:
            return self._native.advance(time)


class Episodes:
    """A store's scripts, episodes and mems. Script 0 stands for the latest."""

    def __init__(self, store: Handle[_native.Store]) -> None:
        self._store = store

    def learn(
        self,
        layout: Layout,
        during: Period = ALL_TIME,
        *,
        max_states: int = 8,
        clock: bool = True,
        seed: int = 1,
    ) -> Script:
        """Stores a new script, learned from the episodes that start in the period."""
        return _native.learn(self._store.get(), layout, during, max_states, clock, seed)

    def scripts(self) -> builtins.list[Script]:
        return _native.scripts(self._store.get())

    def consolidate(
        self,
        during: Period = ALL_TIME,
        *,
        script: int = 0,
        recipe: Recipe | None = None,
        redo: bool = False,
        drop_events: bool = False,
        preview: bool = False,
    ) -> Consolidation:
        """Turns new and changed episodes into mems. `drop_events` deletes their events for good."""
        store = self._store.get()
        return _native.consolidate(store, script, during, recipe, redo, drop_events, preview)

    def list(
        self,
        during: Period = ALL_TIME,
        *,
        actor: str | None = None,
        by: Literal["time", "surprise"] = "time",
        limit: int | None = None,
    ) -> EpisodeList:
        store = self._store.get()
        episodes = EpisodeList(_native.list_episodes(store, during, actor, by, limit))
        episodes._schema = store.schema()
        return episodes

    def _repr_html_(self) -> str:
        first = self.list(limit=notebook.ROWS + 1)
        return notebook.episodes_table(first, first._schema, more=True)

    def reconstruct(
        self,
        episode_id: int,
        *,
        assume: Iterable[tuple[str, str, Period]] = (),
        likeliest_course: bool = False,
    ) -> Reconstruction:
        """From the script and surviving mems, and any assumed (channel, label, period)."""
        return _native.reconstruct(self._store.get(), episode_id, [*assume], likeliest_course)

    def mems(self) -> Reader:
        """A snapshot of the mems, which answer cues and periods as events do."""
        return Reader(Handle(_native.mems(self._store.get()), "snapshot"))

    def pin(self, episode_id: int, pinned: bool = True) -> None:
        """A pinned episode forgets nothing."""
        _native.pin(self._store.get(), episode_id, pinned)

    def forget(
        self,
        at: Instant,
        *,
        scale: timedelta | str = timedelta(days=7),
        threshold: float = 0.05,
        preview: bool = False,
    ) -> Forgetting:
        """Deletes for good the mems whose retention at that time is below the threshold."""
        return _native.forget(self._store.get(), at, scale, threshold, preview)

    def watch(
        self, script: int = 0, *, false_alarms: timedelta | str = timedelta(weeks=1)
    ) -> Watcher:
        """An actor who goes on as usual raises an alarm about once in `false_alarms`."""
        return Watcher(_native.watch(self._store.get(), script, false_alarms))
