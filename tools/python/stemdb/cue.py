"""What the caller still knows about an event."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Final, Generic, TypeVar

import numpy as np

from stemdb.errors import InvalidArgument
from stemdb.keywords import Names, as_dict, as_names, with_keywords

End = TypeVar("End", covariant=True)

ANY: Final = ...
"""Matches any event that has the channel."""


@dataclass(frozen=True)
class Between(Generic[End]):
    """Numbers, times or clock times from `start` to `end`, both included. None leaves one open."""

    start: End
    end: End


@dataclass(frozen=True)
class Around:
    """Anything within `radius` of a number, a vector's parts, a place (in metres) or a time."""

    centre: Any
    radius: float | timedelta | str


@dataclass(frozen=True)
class Not:
    """A label, or a field's node, that the event did not have."""

    label: str | int


Instant = datetime | date | np.datetime64 | str | float | timedelta  # The last two, if simulated.
Period = Instant | Between[Instant | None] | Around
Terms = Mapping[str, Any]

ALL_TIME: Final = Between(None, None)


class Cue:
    """Terms by channel, as a mapping, as keywords or both, and how to rank what they match.

    Only events that match all of `where` in full qualify, and none that match any of `unless`.
    `weight`, `vigilance` and `scale` are by channel. `distinct` keeps one hit per label of a
    channel, and `apart` one per stretch of time. `latest` leaves out events that a later one with
    the same label supersedes. With `context`, words also count for so many events on each side.
    Given `channels`, hits come with only those.

    Keywords beside a Cue in a call never loosen its filters: both `where` apply, and the higher
    `vigilance` and `min_score`. They replace its other settings, channel by channel.
    """

    def __init__(
        self,
        terms: Terms | None = None,
        /,
        *,
        k: int = 10,
        where: Terms | None = None,
        unless: Terms | None = None,
        weight: Mapping[str, float] | None = None,
        vigilance: Mapping[str, float] | None = None,
        scale: Mapping[str, Any] | None = None,
        min_score: float = 0,
        skip: int = 0,
        distinct: str | None = None,
        apart: timedelta | str | None = None,
        latest: Names = None,
        context: int = 0,
        channels: Names = None,
        **values: Any,
    ) -> None:
        self.terms = with_keywords("a cue", terms, values)
        self.k = k
        self.where = where
        self.unless = unless
        self.weight = weight
        self.vigilance = vigilance
        self.scale = scale
        self.min_score = min_score
        self.skip = skip
        self.distinct = distinct
        self.apart = apart
        self.latest = as_names("latest", latest)
        self.context = context
        self.channels = None if channels is None else as_names("channels", channels)
        self._also: list[Cue] = []  # Their filters apply too, and may name the same channels.

    def __repr__(self) -> str:
        options = (f", {name}={value!r}" for name, value in self._options().items() if value)
        return f"Cue({self.terms!r}{''.join(options)})"

    def _options(self) -> dict[str, Any]:
        others = ("terms", "_also")
        return {name: value for name, value in vars(self).items() if name not in others}

    def _refined(self, keywords: Terms) -> "Cue":
        """A copy for one call, with that call's keywords."""
        added = Cue(**keywords)
        cue = copy.copy(self)
        cue.terms = self.terms | added.terms
        cue._also = [*self._also, added]
        cue.min_score = _stricter("min_score", self.min_score, added.min_score)
        cue.weight = _by_channel("weight", self) | _by_channel("weight", added)
        scales = _by_channel("scale", added)
        cue.scale = _by_channel("scale", self) | scales
        cue.vigilance = vigilance = _by_channel("vigilance", added)
        for name, least in _by_channel("vigilance", self).items():
            vigilance[name] = _stricter("vigilance", least, vigilance.get(name, 0))
            if least > 0 and name in self.terms and (name in added.terms or name in scales):
                raise InvalidArgument(
                    f"the Cue filters by its vigilance for '{name}', so a keyword cannot replace "
                    "that term or its scale; make a new Cue"
                )
        for name in keywords.keys() & {"k", "skip", "distinct", "apart", "context", "channels"}:
            setattr(cue, name, getattr(added, name))
        return cue


def _by_channel(option: str, cue: Cue) -> dict[str, Any]:
    settings = getattr(cue, option)
    return {} if settings is None else as_dict(f"'{option}'", settings)


def _stricter(option: str, first: float, second: float) -> float:
    for value in (first, second):  # max() would hide a bad one.
        if not 0 <= value <= 1:
            raise InvalidArgument(f"'{option}' must be from 0 to 1, not {value}")
    return max(first, second)


OPTIONS: Final = frozenset(Cue()._options())


def as_cue(cue: Cue | Terms | None, keywords: Terms, declares: Callable[[str], bool]) -> Cue:
    """The cue that a call's arguments stand for. `declares` tells whether a channel exists."""
    if isinstance(cue, Cue):
        return cue._refined(keywords) if keywords else cue
    if cue is None:
        for name in filter(declares, OPTIONS.intersection(keywords)):
            raise InvalidArgument(
                f"'{name}' is both a channel and an option; give the channels in a dict, "
                f"as in recall({{'{name}': ...}}), and keywords beside it are options"
            )
    return Cue(cue, **keywords)
