"""Time zones with the library's rules, which Python's own database need not share."""

import functools
import io
import os
import re
import struct
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from stemdb.errors import NotFound

# pandas looks a ZoneInfo up again by its key, and takes an unknown tzinfo for a fixed offset. Only
# a tzlocal is asked for its offsets. dateutil is there wherever pandas is.
if TYPE_CHECKING:
    AskedZone = tzinfo
else:
    try:
        from dateutil.tz import tzlocal as AskedZone
    except ImportError:
        AskedZone = tzinfo

# TZif with no transitions and one type of time.
_UTC_FILE = struct.pack(">4s16x6llbb4s", b"TZif", 0, 0, 0, 0, 1, 4, 0, 0, 0, b"UTC")
_DAY = 86400
# Where zones are compared: from 1840 to 2100, more often than any offset changes.
_BEFORE_1970 = range(-130 * 365 * _DAY, 3 * _DAY, 3 * _DAY)
_SINCE_1970 = range(0, 131 * 365 * _DAY, 3 * _DAY)


class FileZoneInfo(ZoneInfo):
    """A ZoneInfo from a file, whose pickle carries the rules."""

    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules, (self.key, self.data)


class FileZone(AskedZone):
    """Rules in a form that pandas does not swap for those of Python's database."""

    def __init__(self, rules: FileZoneInfo) -> None:
        self.key = rules.key
        self._rules = rules

    def utcoffset(self, when: datetime | None) -> timedelta | None:
        return self._rules.utcoffset(when)

    def dst(self, when: datetime | None) -> timedelta | None:
        return self._rules.dst(when)

    def tzname(self, when: datetime | None) -> str | None:
        return self._rules.tzname(when)

    def fromutc(self, when: datetime) -> datetime:
        return self._rules.fromutc(when.replace(tzinfo=self._rules)).replace(tzinfo=self)

    def is_ambiguous(self, when: datetime) -> bool:
        """What dateutil asks of its zones."""
        first, second = (when.replace(tzinfo=self, fold=fold).utcoffset() for fold in (0, 1))
        return first is not None and second is not None and first > second

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FileZone) and self._rules is other._rules

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _file_zone, (self._rules,)

    def __str__(self) -> str:
        return self.key

    def __repr__(self) -> str:
        return f"FileZone({self.key!r})"


# These keep one object for each zone, since datetime tells zones apart by identity.
@functools.cache
def _rules(key: str, data: bytes) -> FileZoneInfo:
    rules = FileZoneInfo.from_file(io.BytesIO(data), key)
    rules.data = data
    return rules


@functools.cache
def _file_zone(rules: FileZoneInfo) -> FileZone:
    return FileZone(rules)


def load_zone(name: str) -> ZoneInfo | FileZone:
    """Python's zone of that name if it agrees with the file that the library reads."""
    return _load(name, os.environ.get("TZDIR") or "/usr/share/zoneinfo")


@functools.cache
def _load(name: str, folder: str) -> ZoneInfo | FileZone:
    if name == "localtime" or not re.fullmatch(r"[\w+-][\w/+-]*", name, re.ASCII):
        raise NotFound(f"unknown time zone '{name}'")
    path = Path(folder, name)
    try:
        ours = _rules(name, _UTC_FILE if name == "UTC" else _whole_file(path))
    except (OSError, ValueError, struct.error) as error:
        raise NotFound(
            f"the time zone '{name}' cannot be read from {path}; install tzdata, or set TZDIR"
        ) from error
    try:
        pythons = ZoneInfo(name)
    except (ZoneInfoNotFoundError, OSError, ValueError):
        return _file_zone(ours)
    if not _agree(ours, pythons, _SINCE_1970):
        return _file_zone(ours)
    # Builds of one release differ before 1970. That is not worth pandas' care for repeated hours.
    return pythons if _agree(ours, pythons, _BEFORE_1970) else ours


def _whole_file(path: Path) -> bytes:
    data = path.read_bytes()
    # From version 2 a file ends with a line of rules, and ZoneInfo loops for ever if that is cut.
    if data[4:5] != b"\0" and not re.search(rb"\n[ -~]*\n\Z", data):
        raise ValueError("the file is cut short, or is not TZif")
    return data


def _agree(first: ZoneInfo, second: ZoneInfo, probes: range) -> bool:
    def offset(zone: ZoneInfo, instant: int) -> timedelta | None:
        return datetime.fromtimestamp(instant, zone).utcoffset()

    offsets = [(probe, offset(first, probe)) for probe in probes]
    for (start, before), (end, after) in pairwise(offsets):
        while before != after and end - start > 1:  # Closes in on the transition.
            middle = (start + end) // 2
            start, end = (middle, end) if offset(first, middle) == before else (start, middle)
        if offset(second, start) != before:
            return False
        if before != after and offset(second, end) != after:
            return False
    return True
