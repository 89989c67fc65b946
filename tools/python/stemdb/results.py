"""The plain data that a store answers with."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from stemdb.cue import Between

Event = dict[str, Any]
"""`_id`, `time`, any `end`, each channel that the event has, and its `_nodes` by field."""


@dataclass(slots=True)
class Match:
    """How one term of a cue met an event. A filter has weight 0 and vigilance 1."""

    channel: str
    similarity: float
    weight: float
    vigilance: float
    present: bool


@dataclass(slots=True)
class Hit:
    score: float
    event: Event
    matches: list[Match]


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
    name: str
    events: int
    bytes: int
    labels: int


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

    So do `kept_labels`, which may describe events that were dropped on consolidation.
    """

    events: int
    span: Between[datetime] | None
    episodes: int
    mems: int
    labels: dict[str, int]
    nodes: dict[str, FieldNodes]
    scripts: list[int]
    kept_labels: dict[str, list[str]]
