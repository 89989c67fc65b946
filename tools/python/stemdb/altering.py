"""The arguments and the result of Store.alter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from types import SimpleNamespace

from stemdb import _native
from stemdb.keywords import as_dict
from stemdb.schema import Channel


@dataclass(slots=True)
class Misfit:
    """A value that does not convert, how many events have it, and the earliest of them."""

    text: str
    count: int
    event: int


@dataclass(slots=True)
class Conversion:
    """`rounded` counts the converted values that float32 cannot hold exactly.

    `misfits` are the commonest few of those that do not convert.
    """

    before: Channel
    after: Channel
    converted: int
    rounded: int
    missing: int
    unconverted: int
    misfits: list[Misfit]


@dataclass(slots=True)
class Altered:
    """`dropped` says how many events had each. `fields` and `scripts` follow a new name.

    `lost_episodes` are the dropped episodes that had no events. `tallies` counts the records of
    dropped events that lose a label or node, by which they can then not be deleted.
    """

    renamed: dict[str, str]
    dropped: dict[str, int]
    conversions: list[Conversion]
    fields: list[str]
    scripts: list[int]
    dropped_scripts: list[int]
    dropped_episodes: int
    lost_episodes: int
    tallies: int


def _channel_of(name: str, kind: str | Channel) -> Channel:
    if isinstance(kind, Channel):
        return replace(kind, name=name)
    if not isinstance(name, str) or not isinstance(kind, str):
        raise TypeError(f"'kind' takes a str or a Channel by name, not {name!r}: {kind!r}")
    return _native.channel_of_kind(name, kind)


def alter_in(
    store: _native.Store,
    rename: Mapping[str, str] | None,
    drop: str | Iterable[str],
    kind: Mapping[str, str | Channel] | None,
    missing: str | Iterable[str],
    **switches: bool,
) -> Altered:
    kinds = {} if kind is None else as_dict("'kind'", kind)
    alteration = SimpleNamespace(
        rename={} if rename is None else as_dict("'rename'", rename),
        drop=[drop] if isinstance(drop, str) else list(drop),
        kind=[_channel_of(name, each) for name, each in kinds.items()],
        missing=[missing] if isinstance(missing, str) else [str(each) for each in missing],
        **switches,
    )
    return _native.alter(store, alteration)
