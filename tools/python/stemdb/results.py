"""The plain data that a store answers with."""

import dataclasses
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from stemdb.cue import Between

Event = dict[str, Any]
"""`_id`, `time`, any `end`, each channel that the event has, and its `_nodes` by field."""


@dataclass(slots=True)
class WordMatch:
    """`distance` is 0 if the event has the word, 1 if a neighbour does, and None if it missed."""

    word: str
    share: float
    distance: int | None


@dataclass(slots=True)
class Match:
    """How one term of a cue met an event. A filter has weight 0 and vigilance 1.

    `scale` is the one in force, if the term has any, and is `auto_scale` if nobody stated it.
    A term of `unless` is `negated`: its similarity is 1 if the event does not match it.
    """

    channel: str
    similarity: float
    weight: float
    vigilance: float
    present: bool
    scale: list[float] = dataclasses.field(default_factory=list, compare=False)
    auto_scale: bool = dataclasses.field(default=False, compare=False)
    negated: bool = False
    words: list[WordMatch] = dataclasses.field(default_factory=list)


@dataclass(slots=True)
class Hit:
    score: float
    event: Event
    matches: list[Match]


@dataclass(slots=True)
class FleetHit(Hit):
    """The event's id and nodes are those in its `store`. Its `gap` from a cued time breaks ties."""

    store: str
    gap: timedelta


@dataclass(slots=True)
class SequenceHit:
    """`label` is its events' in the channel `by`. A step that was missed is None."""

    score: float
    label: str | int | None
    time: datetime
    end: datetime
    steps: list[Hit | None]
    next: list[Event]


@dataclass(slots=True)
class Summary:
    least: float
    mean: float
    greatest: float


@dataclass(slots=True)
class Group:
    """`events` start in the `period`. `covered` is None if no event of the group has an end."""

    labels: dict[str, str | int | None]
    period: datetime | None
    events: int
    covered: timedelta | None
    first: datetime
    last: datetime
    of: dict[str, Summary | None]


@dataclass(slots=True)
class Explanation:
    """Why an event is, or is not, among a cue's hits."""

    hit: Hit
    verdict: Literal["returned", "filtered", "low_score", "suppressed", "skipped", "outranked"]
    last_score: float | None


@dataclass(slots=True)
class Placement:
    """The node that a field chose for an event. It is `novel` if the event made it."""

    field: str
    node: int
    novel: bool


@dataclass(slots=True)
class Appended:
    id: int
    placements: list[Placement]


@dataclass(slots=True)
class ChannelInfo:
    """`scale` and `auto_scale` are as in a Match. compact() indexes `unindexed` text."""

    name: str
    events: int
    bytes: int
    labels: int
    scale: list[float]
    auto_scale: bool
    unindexed: int


@dataclass(slots=True)
class Info:
    format_version: int
    events: int
    span: Between[datetime] | None
    blocks: int
    file_bytes: int
    channels: list[ChannelInfo]
    kernel: str


@dataclass(slots=True)
class FieldNodes:
    """The `surviving` nodes lost members, whom their extents may still reflect."""

    removed: list[int]
    surviving: list[int]


@dataclass(slots=True)
class Deleted:
    """`scripts` learned from the time in question, and stay.

    So do `kept_labels`, which other events that were dropped on consolidation have, or may have.
    So do `kept_episodes`, whose mems may still reflect deleted events.
    `tallies` counts the records of dropped events that go.
    """

    events: int
    span: Between[datetime] | None
    episodes: int
    mems: int
    labels: dict[str, int]
    nodes: dict[str, FieldNodes]
    scripts: list[int]
    kept_labels: dict[str, list[str]]
    kept_episodes: list[int]
    tallies: int
