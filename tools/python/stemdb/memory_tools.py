"""The tools of stemdb.mcp. A model reads their docstrings, and their answers are JSON Lines."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from itertools import islice
from typing import Annotated, Any, Final, Literal

from pydantic import Field

from stemdb.cue import ALL_TIME, Cue
from stemdb.errors import InvalidArgument
from stemdb.results import Event
from stemdb.store import Store
from stemdb.writer import Writer

MOST_LINES: Final = 30
SHORT_TEXT: Final = 400
LONG_TEXT: Final = 8000
SHORT_LABEL: Final = 80
DEFAULT_WHO: Final = "user"
DEFAULT_USER: Final = "default"
DAYS_AGO: Final = {"now": 0, "today": 0, "yesterday": 1}

# The SDK reads any argument that is not a plain str as JSON, so "" stands for none.
Id = Annotated[int, Field(ge=1)]
Limit = Annotated[int, Field(ge=1, description=f"At most {MOST_LINES} are given")]
Who = Annotated[str, Field(description="Who said it, or whom it is about")]
Fact = Annotated[
    str, Field(description="Names something with one value at a time, such as 'home city'")
]
Moment = Annotated[
    str, Field(description="When it was so, if not now: yesterday, 2024-05-13 or 2024-05-13T09:30")
]
When = Annotated[
    str,
    Field(description="2024, 2024-05, 2024-05-13, today, yesterday, now-7d..now or FROM..TO"),
]


@dataclass(frozen=True)
class Roles:
    """The channels that hold each part of a memory."""

    text: str
    who: str
    fact: str
    user: str


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… ({len(text) - most} more characters)"


def _lines(records: Iterable[dict[str, Any]], if_none: str = "") -> str:
    lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in records)
    return "\n".join(lines) or if_none


def _words_in(text: str) -> list[str]:
    return re.split(r"[\s_?!.,'-]+", text.casefold().strip())


class MemoryTools:
    def __init__(self, store: Store, roles: Roles) -> None:
        self._store = store
        self._roles = roles
        known = {channel.name for channel in store.schema.channels}
        self._channels = [name for name in vars(roles).values() if name in known]

    def remember(self, text: str, who: Who = "", fact: Fact = "", when: Moment = "") -> str:
        """Store one memory, written so that it makes sense by itself, and return its id.

        Give `fact` only where a new value replaces the old: a later memory with the same `who` and
        `fact` makes this one outdated.
        """
        if not text.strip():
            raise InvalidArgument("there is no text to remember")
        event = {self._roles.who: DEFAULT_WHO} | self._changes(text, who, fact, when)
        event[self._roles.user] = self._store.scope.get(self._roles.user, DEFAULT_USER)
        with self._store.write() as writer:
            added = self._written(writer, writer.append(event).id)
            before = self._current(added)
        answer = {"id": added["_id"]}
        if before is not None and before["time"] <= added["time"]:
            answer["outdates"] = self._shown(before)
        return _lines([answer])

    def recall(
        self,
        words: Annotated[str, Field(description="A question, or a few words")] = "",
        who: Who = "",
        when: When = "",
        limit: Limit = 5,
        context: Annotated[
            int, Field(ge=0, le=8, description="4 for a conversation, where neighbours explain")
        ] = 0,
    ) -> str:
        """Find the memories that best match some words. `who` and a rough `when` help to rank.

        It matches words, not meanings, so try others if the scores, from 0 to 1, are low. A memory
        with `outdated_by` no longer holds, and comes after the one that does.
        """
        roles = self._roles
        terms = self._terms(words, who, when=when)
        if not terms:
            raise InvalidArgument("give some words, or `who` or `when`")
        asked = set(_words_in(words))
        if facts := [fact for fact in self._labels(roles.fact) if asked >= set(_words_in(fact))]:
            terms[roles.fact] = facts
        weights = {roles.text: 1, roles.fact: 1, roles.who: 0.2, "time": 0.4}
        cue = Cue(
            terms,
            k=min(limit, MOST_LINES),
            weight={name: weights[name] for name in terms},
            scale={"time": timedelta(days=7)} if when else None,
            context=context if roles.text in terms else 0,
            channels=self._channels,
        )
        found: dict[int, dict[str, Any]] = {}
        for hit in self._store.recall(cue):
            shown = self._shown(hit.event) | {"score": round(hit.score, 2)}
            current = self._current(hit.event)
            if current is not None and current["_id"] != shown["id"]:
                found.setdefault(current["_id"], self._shown(current))
                shown["outdated_by"] = current["_id"]
            found[shown["id"]] = shown
        return _lines(islice(found.values(), cue.k), "No memory matches.")

    def timeline(
        self,
        when: When = "",
        who: Who = "",
        fact: Fact = "",
        around: Annotated[
            int, Field(ge=0, description="A memory's id, to see it at length among its neighbours")
        ] = 0,
        limit: Limit = 10,
    ) -> str:
        """List memories in time order: the last of a period, or of all."""
        limit = min(limit, MOST_LINES)
        if around:
            events = self._store.around(
                around,
                before=limit // 2,
                after=(limit - 1) // 2,
                where=self._terms(who=who, fact=fact, when=when),
                channels=self._channels,
            )
            return _lines(self._shown(event, at_length=event["_id"] == around) for event in events)
        where = self._terms(who=who, fact=fact)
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
        by: Literal["nothing", "who", "fact", "day", "week", "month", "year"] = "nothing",
    ) -> str:
        """Count memories, with their first and last times. By fact, it lists the facts."""
        channel = self._channel(by) if by in ("who", "fact") else None
        counted = self._store.count(
            where=self._terms(words, who, when=when),
            by=channel,
            per=by if channel is None and by != "nothing" else None,
        )
        groups = [group for group in counted if group.events]
        if channel is not None:
            groups.sort(key=lambda group: group.events)
        records: list[dict[str, Any]] = []
        if left_out := groups[:-MOST_LINES]:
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
        self, id: Id, text: str = "", who: Who = "", fact: Fact = "", when: Moment = ""
    ) -> str:
        """Mend a memory that was wrong. What is not given stays, and the old version is gone.

        The fact "none" removes its fact. For one that was right and has changed, use remember.
        """
        changes = self._changes(text, who, fact, when)
        if not changes:
            raise InvalidArgument("give the new text, who, fact or when")
        with self._store.write() as writer:
            return _lines([self._shown(self._written(writer, writer.replace(id, changes).id))])

    def forget(self, ids: Annotated[list[Id], Field(min_length=1, max_length=1000)]) -> str:
        """Delete these memories for good. If one id is not there, none is deleted."""
        return _lines([{"forgotten": self._store.delete(ids).events}])

    def _channel(self, role: str) -> str:
        name: str = getattr(self._roles, role)
        if name not in self._channels:
            raise InvalidArgument(f"these memories have no `{role}`")
        return name

    def _labels(self, channel: str) -> list[str]:
        if channel not in self._channels:
            return []
        groups = self._store.count(where={channel: ...}, by=channel)
        return [str(label) for group in groups if (label := group.labels[channel])]

    def _terms(self, text: str = "", who: str = "", fact: str = "", when: str = "") -> Event:
        terms = {self._roles.text: text} if text.strip() else {}
        for role, label in (("who", who.strip()), ("fact", fact.strip())):
            if label:
                terms[self._channel(role)] = self._as_stored(self._channel(role), label)
        return terms | ({"time": when} if when else {})

    def _as_stored(self, channel: str, label: str) -> str:
        """A model does not keep to one way of capitalising and joining a name."""
        if self._store.recall_ids({}, where={channel: label}, k=1):
            return label
        alike = (each for each in self._labels(channel) if _words_in(each) == _words_in(label))
        return next(alike, label)

    def _changes(self, text: str, who: str, fact: str, when: str) -> Event:
        changes = self._terms(text, who, fact, when)
        if fact.strip().lower() == "none":
            changes[self._roles.fact] = None
        if when in DAYS_AGO:
            changes["time"] = datetime.now(timezone.utc) - timedelta(days=DAYS_AGO[when])
        return changes

    def _written(self, writer: Writer, event_id: int) -> Event:
        """A memory from the future would outdate all that is learned until then."""
        with writer.snapshot() as written:
            event = written[event_id]
        if self._roles.fact in event and event["time"] > datetime.now(timezone.utc):
            raise InvalidArgument("a fact's `when` cannot lie ahead; put that date in its text")
        return event

    def _current(self, event: Event) -> Event | None:
        """The latest committed memory with the event's fact, who and user."""
        if self._roles.fact not in event:
            return None
        names = [name for name in self._channels if name != self._roles.text]
        latest_first = self._store.events(
            where={name: event[name] for name in names if event.get(name)},
            unless={name: ... for name in names if name not in event},
            reverse=True,
            channels=self._channels,
        )
        return next(latest_first, None)

    def _time(self, time: datetime) -> str:
        return time.astimezone(self._store.zone).isoformat(timespec="seconds")

    def _shown(self, event: Event, at_length: bool = False) -> dict[str, Any]:
        roles = self._roles
        shown = {"id": event["_id"], "time": self._time(event["time"])}
        for role in ("user", "who", "fact"):
            name = getattr(roles, role)
            label = event.get(name)
            if label and name not in self._store.scope and (role, label) != ("user", DEFAULT_USER):
                shown[role] = _cut(
                    label if isinstance(label, str) else "|".join(label), SHORT_LABEL
                )
        shown["text"] = _cut(event.get(roles.text, ""), LONG_TEXT if at_length else SHORT_TEXT)
        return shown
