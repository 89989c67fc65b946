"""The plain data that goes into and comes out of Episodes."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from typing import Literal

from stemdb.cue import Between
from stemdb.schema import as_tuples


@dataclass(frozen=True)
class Layout:
    """How events become episodes. Each name is that of a symbol channel or a field.

    `goals` run from coarse to fine. An episode ends with the day, at a pause longer than `gap`,
    when `bound_channel` changes, or with its top goal, as `bound` says.
    """

    observed: str
    goals: Sequence[str] = ()
    _: KW_ONLY
    actor: str = ""
    instance: str = ""
    bound: Literal["day", "gap", "channel", "goal"] = "day"
    gap: timedelta = timedelta(0)
    bound_channel: str = ""
    merge: bool = True

    def __post_init__(self) -> None:
        as_tuples(self, "goals")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How an episode's mems are chosen: up to `budget` of them, or with `exact` all it needs."""

    rule: Literal["describe", "surprise"] = "describe"
    budget: int = 10
    exact: bool = False
    min_loss: float = 0
    tolerance: timedelta | None = None


@dataclass(slots=True)
class Script:
    version: int
    layout: Layout
    span: Between[datetime]
    episodes: int
    steps: int
    symbols: int
    goal_paths: int
    states: int
    clock: bool
    bytes: int


@dataclass(slots=True)
class Drop:
    """What dropping the events loses and gains."""

    events: int
    event_bytes: int
    episode_bytes: int
    episodes: int
    exact_episodes: int
    time_recalled: float
    lost_channels: list[str]


@dataclass(slots=True)
class Consolidation:
    script: int
    added: int
    replaced: int
    unchanged: int
    sealed: int
    unfinished: int
    mems: int
    drop: Drop


@dataclass(slots=True)
class Reason:
    """One way in which an episode is unusual, and its part of the surprise."""

    kind: Literal[
        "silent",
        "unknown",
        "missing",
        "overlong",
        "too_much",
        "too_little",
        "too_often",
        "too_seldom",
        "untimely",
        "disorder",
    ]
    channel: str
    label: str | None
    span: Between[datetime]
    surprise: float
    text: str


@dataclass(slots=True)
class Episode:
    """`surprise` adds up all that is unusual under its script, and `reasons` name what is most."""

    id: int
    script: int
    actor: str | None
    span: Between[datetime]
    events: int
    steps: int
    mems: int
    anchors: int
    forgotten: int
    surprise: float
    exact: bool
    by_clock: bool
    guessed_goals: bool
    pinned: bool
    events_dropped: bool
    bytes: int
    reasons: list[Reason]
    first_event: int
    last_event: int


@dataclass(slots=True)
class Recalled:
    """A belief, never a stored event. `label` is None for a pause or a level without a goal."""

    label: str | None
    probability: float
    source: Literal["inferred", "remembered", "guessed", "assumed"]


@dataclass(slots=True)
class Step:
    """It is `timed` if `start` is remembered, not estimated."""

    start: datetime
    end: datetime
    timed: bool
    goals: list[Recalled]
    symbol: Recalled


@dataclass(slots=True)
class Reconstruction:
    episode: Episode
    layout: Layout
    steps: list[Step]


@dataclass(slots=True)
class Loss:
    """A forgotten mem. It was the `last_record` if the episode's events were dropped."""

    episode: int
    channel: str
    label: str | None
    span: Between[datetime]
    retention: float
    last_record: bool


@dataclass(slots=True)
class Forgetting:
    forgotten: list[Loss]
    kept: int
    anchors: int
    reasons: int


@dataclass(slots=True)
class GoalBelief:
    """`began` is the probability that the goal before this one has just finished."""

    goal: Recalled
    began: float


@dataclass(slots=True)
class Outlook:
    """What a script makes of a stream at one moment.

    `overdue` is -ln P of the symbol's lasting `since` it began. `reason` explains an `alarm`.
    """

    time: datetime
    actor: str | None
    symbol: str | None
    new_episode: bool
    goals: list[GoalBelief]
    next: Recalled
    surprise: float
    belief_shift: float
    uncertainty: float
    boundary: float
    next_time: datetime
    since: datetime
    overdue: float
    alarm: bool
    reason: str
