"""The tools of stemdb.mcp. A model reads their docstrings, and their answers are JSON Lines."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Annotated, Any, Final, Literal

from pydantic import Field

from stemdb.cue import ALL_TIME, Cue
from stemdb.errors import InvalidArgument
from stemdb.results import Event
from stemdb.store import Store

MOST_LINES: Final = 30
SHORT_TEXT: Final = 400
LONG_TEXT: Final = 8000
SHORT_LABEL: Final = 80
DEFAULT_WHO: Final = "user"
DEFAULT_USER: Final = "default"

# The SDK reads any argument that is not a plain str as JSON, so "" stands for none.
Id = Annotated[int, Field(strict=True, ge=1)]
Limit = Annotated[int, Field(ge=1, le=MOST_LINES)]
Who = Annotated[str, Field(description="Who said it, or whom it is about")]
Topic = Annotated[
    str,
    Field(description="For a fact that can change, such as 'home city'. Reuse it when it does"),
]
Moment = Annotated[str, Field(description="If not now: 2024-05-13, or 2024-05-13T09:30")]
When = Annotated[
    str,
    Field(description="2024, 2024-05, 2024-05-13, today, yesterday, now-7d..now or FROM..TO"),
]


@dataclass(frozen=True)
class Roles:
    """The channels that hold each part of a memory."""

    text: str
    who: str
    topic: str = "topic"
    user: str = "user"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… ({len(text) - most} more characters)"


def _lines(records: Iterable[dict[str, Any]], if_none: str = "") -> str:
    lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in records)
    return "\n".join(lines) or if_none


class MemoryTools:
    def __init__(self, store: Store, roles: Roles) -> None:
        self._store = store
        self._roles = roles
        known = {channel.name for channel in store.schema.channels}
        self._channels = [name for name in vars(roles).values() if name in known]

    def remember(self, text: str, who: Who = "", topic: Topic = "", when: Moment = "") -> str:
        """Store one memory, written so that it makes sense by itself, and return its id.

        A later memory with the same `who` and `topic` makes this one outdated.
        """
        if not text.strip():
            raise InvalidArgument("there is no text to remember")
        event = {self._roles.who: DEFAULT_WHO} | self._changes(text, who, topic, when)
        event[self._roles.user] = self._store.scope.get(self._roles.user, DEFAULT_USER)
        return _lines([{"id": self._store.append(event).id}])

    def recall(
        self,
        words: Annotated[str, Field(description="A question, or a few words")],
        who: Who = "",
        when: When = "",
        limit: Limit = 5,
        context: Annotated[
            int, Field(ge=0, le=8, description="4 for a conversation, where neighbours explain")
        ] = 0,
        outdated: Annotated[bool, Field(description="Also facts that have since changed")] = False,
    ) -> str:
        """Find the memories that best match some words. `who` and a rough `when` help to rank.

        It matches words, not meanings, so try others if nothing fits. Scores run from 0 to 1.
        """
        roles = self._roles
        terms = self._filter(words, who) | ({"time": when} if when else {})
        if not terms:
            raise InvalidArgument("give some words, or `who` or `when`")
        weights = {roles.text: 1, roles.who: 0.2, "time": 0.4}
        has_words = roles.text in terms
        has_facts = roles.topic in self._channels and not outdated
        cue = Cue(
            terms,
            k=limit,
            weight={name: weights[name] for name in terms},
            vigilance={roles.text: 1e-9} if has_words else None,
            scale={"time": timedelta(days=7)} if when else None,
            context=context if has_words else 0,
            latest=[name for name in self._channels if name != roles.text and has_facts],
            channels=self._channels,
        )
        hits = self._store.recall(cue)
        found = (self._shown(hit.event) | {"score": round(hit.score, 2)} for hit in hits)
        return _lines(found, "No memory matches.")

    def timeline(
        self,
        when: When = "",
        who: Who = "",
        topic: Topic = "",
        around: Annotated[
            int, Field(ge=0, description="A memory's id, to see it at length among its neighbours")
        ] = 0,
        limit: Limit = 10,
    ) -> str:
        """List memories in time order, outdated ones too: the last of a period, or of all."""
        where = self._filter(who=who, topic=topic) | ({"time": when} if when and around else {})
        if around:
            events = self._store.around(
                around,
                before=limit // 2,
                after=(limit - 1) // 2,
                where=where,
                channels=self._channels,
            )
            return _lines(self._shown(event, at_length=event["_id"] == around) for event in events)
        latest_first = self._store.events(
            when or ALL_TIME, where=where, reverse=True, channels=self._channels
        )
        events = [*islice(latest_first, limit + 1)]
        earlier = [
            {"earlier": f"there are more, up to id {each['_id']}"} for each in events[limit:]
        ]
        return _lines([*earlier, *map(self._shown, reversed(events[:limit]))], "No memories.")

    def count(
        self,
        words: Annotated[str, Field(description="Only memories with all of these words")] = "",
        who: Who = "",
        when: When = "",
        by: Literal["nothing", "who", "topic", "day", "week", "month", "year"] = "nothing",
    ) -> str:
        """Count memories, with their first and last times. By topic, it lists the topics."""
        channel = self._channel(by) if by in ("who", "topic") else None
        groups = self._store.count(
            where=self._filter(words, who) | ({"time": when} if when else {}),
            by=channel,
            per=by if channel is None and by != "nothing" else None,
        )
        groups = [group for group in groups if group.events]
        if channel is not None:
            groups.sort(key=lambda group: group.events)
        records: list[dict[str, Any]] = []
        if len(groups) > MOST_LINES:
            left_out = groups[:-MOST_LINES]
            memories = sum(group.events for group in left_out)
            records.append({"left_out": len(left_out), "count": memories})
        for group in groups[-MOST_LINES:]:
            record: dict[str, Any] = {}
            if channel is not None:
                record[by] = _cut(str(group.labels[channel] or ""), SHORT_LABEL)
            elif group.period is not None:
                record[by] = self._time(group.period)[:10]
            times = {"first": self._time(group.first), "last": self._time(group.last)}
            records.append(record | {"count": group.events} | times)
        return _lines(records or [{"count": 0}])

    def correct(
        self, id: Id, text: str = "", who: Who = "", topic: Topic = "", when: Moment = ""
    ) -> str:
        """Mend a memory that was wrong. What is not given stays, and the old version is gone.

        For a fact that was right and has changed, remember the new one under its topic.
        """
        changes = self._changes(text, who, topic, when)
        if not changes:
            raise InvalidArgument("give the new text, who, topic or when")
        with self._store.write() as writer:
            with writer.snapshot() as before:
                stored = before[id]
            writer.replace(id, stored | changes)
            with writer.snapshot() as after:
                return _lines([self._shown(after[id])])

    def forget(self, ids: Annotated[list[Id], Field(min_length=1, max_length=1000)]) -> str:
        """Delete these memories for good. If one id is not there, none is deleted."""
        return _lines([{"forgotten": self._store.delete(ids).events}])

    def _channel(self, role: str) -> str:
        name: str = getattr(self._roles, role)
        if name not in self._channels:
            raise InvalidArgument(f"these memories have no `{role}`")
        return name

    def _changes(self, text: str, who: str, topic: str, when: str) -> dict[str, Any]:
        return self._filter(text, who, topic) | ({"time": when} if when else {})

    def _filter(self, text: str = "", who: str = "", topic: str = "") -> dict[str, Any]:
        terms = {self._roles.text: text} if text.strip() else {}
        for role, label in (("who", who), ("topic", topic)):
            if label.strip():
                terms[self._channel(role)] = self._as_stored(self._channel(role), label.strip())
        return terms

    def _as_stored(self, channel: str, label: str) -> str:
        """A model does not keep to one way of capitalising a name."""
        for spelling in dict.fromkeys([label, label.lower(), label.title(), label.capitalize()]):
            if self._store.recall_ids({}, where={channel: spelling}, k=1):
                return spelling
        return label

    def _time(self, time: datetime) -> str:
        return time.astimezone(self._store.zone).isoformat(timespec="seconds")

    def _shown(self, event: Event, at_length: bool = False) -> dict[str, Any]:
        roles = self._roles
        shown = {"id": event["_id"], "time": self._time(event["time"])}
        for role in ("user", "who", "topic"):
            name = getattr(roles, role)
            label = event.get(name)
            if label and name not in self._store.scope and (role, label) != ("user", DEFAULT_USER):
                shown[role] = _cut(
                    label if isinstance(label, str) else "|".join(label), SHORT_LABEL
                )
        shown["text"] = _cut(event.get(roles.text, ""), LONG_TEXT if at_length else SHORT_TEXT)
        return shown
