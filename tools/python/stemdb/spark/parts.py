"""A fleet in parts, of which a process opens one at a time."""

import glob
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from stemdb import _native
from stemdb.fleet import Paths, native_paths
from stemdb.schema import Schema

Schemas = list[tuple[str, Schema]]

# Each takes up to two descriptors, and a process often has only 1,024.
_MOST_OPEN = 200


def find_stores(paths: Paths) -> dict[str, str]:
    """Their names by their absolute paths, in the fleet's order."""
    found = _native.find_stores([each for path in native_paths(paths) for each in _expanded(path)])
    return {os.path.abspath(path): name for name, path in found}


def _expanded(path: bytes) -> list[bytes]:
    """Spark's paths may be file: URLs, and patterns."""
    path = path.removeprefix(b"file://")
    return [path] if os.path.exists(path) else sorted(glob.glob(path)) or [path]


def split(paths: Sequence[str], least_parts: int = 1) -> list[Sequence[str]]:
    parts = min(len(paths), max(least_parts, -(-len(paths) // _MOST_OPEN)))
    return [paths[len(paths) * i // parts : len(paths) * (i + 1) // parts] for i in range(parts)]


@dataclass
class Agreement:
    """What a part needs to answer by the whole fleet's schema."""

    zone: str | None
    schemas: Schemas = field(default_factory=list)

    def add(self, schemas: Iterable[tuple[str, Schema]]) -> None:
        for name, schema in schemas:
            if all(schema != known for _, known in self.schemas):
                self.schemas.append((name, schema))

    def open(self, paths: Sequence[str] = ()) -> _native.Fleet:
        """Without paths, it serves to read cues and to refuse what no part could answer."""
        return _native.Fleet.open(native_paths(paths), self.zone, {}, 1, self.schemas)
