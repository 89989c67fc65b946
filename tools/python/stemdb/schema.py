"""What a store's events may hold, and which fields learn from them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from numbers import Real
from typing import Literal

Kind = Literal["symbol", "set", "number", "vector", "bits", "text", "geo"]


def as_tuples(record: object, *names: str) -> None:
    """One value stands for a sequence of one, and records compare equal however they were made."""
    for name in names:
        value = getattr(record, name)
        object.__setattr__(record, name, (value,) if isinstance(value, Real | str) else (*value,))


@dataclass(frozen=True)
class Channel:
    """One thing that an event may say.

    `scale` is the distance at which a number or vector stops matching (one value, or one per
    part), or the metres at which a place matches by half. Without one, a number or vector has a
    scale that follows the stored values. `columns` and `separator` serve import_files().
    `period` makes a number, or a vector's parts, angles that repeat after so much; 0 is none.
    Text is searched by the stems of its `language`, such as "german"; by default, English.
    """

    name: str
    kind: Kind = "symbol"
    dimensions: int = 1
    _: KW_ONLY
    scale: float | Sequence[float] = ()
    precision: Literal["float64", "float32"] = "float64"
    metric: Literal["distance", "cosine", "rotation"] = "distance"
    columns: Sequence[str] = ()
    separator: str = ""
    period: float | Sequence[float] = ()
    language: str = ""

    def __post_init__(self) -> None:
        as_tuples(self, "scale", "columns", "period")

    @classmethod
    def embedding(cls, name: str, dimensions: int) -> "Channel":
        """A float32 vector that is matched by cosine."""
        return cls(name, "vector", dimensions, precision="float32", metric="cosine")

    @classmethod
    def rotation(cls, name: str) -> "Channel":
        """A quaternion, which equals its negative."""
        return cls(name, "vector", 4, metric="rotation")


@dataclass(frozen=True)
class Field:
    """A fusion ART field. Each parameter is one number, or one per channel.

    In a geo channel, `size` is the most metres that a node's two sides may average.
    """

    name: str
    channels: Sequence[str]
    _: KW_ONLY
    vigilance: float | Sequence[float] = 0.9
    weight: float | Sequence[float] = 1.0
    alpha: float | Sequence[float] = 0.001
    beta: float | Sequence[float] = 1.0
    size: float = 0

    def __post_init__(self) -> None:
        as_tuples(self, "channels", "vigilance", "weight", "alpha", "beta")


@dataclass(frozen=True)
class Schema:
    """`zone` is an IANA name, or "simulated" for times that are seconds from zero.

    `time_scale` is the gap at which `time` matches by half.
    """

    channels: Sequence[Channel] = ()
    fields: Sequence[Field] = ()
    _: KW_ONLY
    zone: str = "UTC"
    time_scale: timedelta = timedelta(days=1)
    time_columns: Sequence[str] = ()
    end_columns: Sequence[str] = ()

    def __post_init__(self) -> None:
        as_tuples(self, "channels", "fields", "time_columns", "end_columns")
