"""Checking, copying, archiving and compacting a store's file. A `target` must not exist."""

import os
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from stemdb import _native
from stemdb.cue import Between
from stemdb.store import Path, Store, native_path


@dataclass(slots=True)
class Contents:
    events: int
    labels: int
    nodes: int
    scripts: int
    episodes: int
    mems: int


@dataclass(slots=True)
class Fault:
    """`span` and `events` say what is affected, where that is known."""

    what: str
    span: Between[datetime] | None
    events: int


@dataclass(slots=True)
class Findings:
    faults: list[Fault]
    contents: Contents


@dataclass(slots=True)
class Compaction:
    bytes_before: int
    bytes_after: int


def check(path: Path) -> Findings:
    """Verifies the whole file. Damage is listed in `faults`, not raised."""
    return _native.check(native_path(path))


def salvage(path: Path, target: Path) -> Findings:
    """Copies what is intact to a new store, and lists what is lost."""
    return _native.salvage(native_path(path), native_path(target))


def backup(path: Path | Store, target: Path) -> Contents:
    """Writes a verified, compact copy, also of a store in memory. Writers may carry on."""
    source = path._store.get() if isinstance(path, Store) else native_path(path)
    return _native.backup(source, native_path(target))


def write_archive(path: Path, archive: Path | IO[bytes]) -> None:
    """Writes everything in the store as JSON Lines, to a new file or to one that is open.

    Only those who may read the store may read the new file.
    """
    if not isinstance(archive, str | bytes | os.PathLike):
        return _native.write_archive(native_path(path), archive.write)
    mode = os.stat(path).st_mode & 0o666 if os.path.exists(path) else 0o600
    with open(archive, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        try:
            write_archive(path, file)
            file.flush()
            os.fsync(file.fileno())
        except BaseException:
            os.unlink(archive)
            raise


def restore(archive: Path | IO[bytes], target: Path) -> Contents:
    """Makes a store from an archive. One that is incomplete or altered is refused."""
    if not isinstance(archive, str | bytes | os.PathLike):
        return _native.restore(archive.read, native_path(target))
    with open(archive, "rb") as file:
        return restore(file, target)


def compact(path: Path) -> Compaction:
    """Frees unused space, and what deleted events left in it. Raises Busy if the store is open."""
    return _native.compact(native_path(path))


def destroy(path: Path) -> None:
    """Deletes a store and its lock file. Raises Busy if any process has it open."""
    _native.destroy(native_path(path))
