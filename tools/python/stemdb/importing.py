"""Importing files as `stemdb import` does, and schemas as TOML."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from io import IOBase
from types import SimpleNamespace
from typing import Any, Literal

from stemdb import _native
from stemdb.errors import InvalidArgument
from stemdb.schema import Schema
from stemdb.store import Path, Store, native_path


@dataclass(slots=True)
class Imported:
    """`schema` includes what was inferred, and `stated` is what the store and the caller said.

    `skipped` counts the bad rows, of which `notices` lists the first 1,000.
    """

    events: int
    skipped: int
    schema: Schema
    stated: Schema | None
    new_nodes: dict[str, int]
    notices: list[str]


_TYPES: list[tuple[str, Any, str]] = [
    ("schema", Schema | str | bytes | os.PathLike, "a Schema or a path"),
    ("kind", Mapping, "a dict by column"),
    *((name, Callable, "a function") for name in ("on_progress", "on_notice")),
    *((name, str, "a zone's name") for name in ("zone", "input_zone")),
    ("missing", str | Sequence, "words"),
]


def import_files(
    store: Store | Path,
    files: Path | Iterable[Path],
    *,
    schema: Schema | Path | None = None,
    dry_run: bool = False,
    skip_bad: bool = False,
    again: bool = False,
    follow: bool = False,
    interval: float | timedelta | str | None = None,
    max_age: float | timedelta | str | None = None,
    max_size: int | str | None = None,
    keep_episodes: bool = False,
    kind: Mapping[str, str] | None = None,
    ignore: str | Sequence[str] = (),
    time: str | Sequence[str] = (),
    end: str | Sequence[str] = (),
    zone: str | None = None,
    input_zone: str | None = None,
    day_first: bool = False,
    month_first: bool = False,
    time_format: str = "",
    epoch: Literal["detect", "s", "ms", "us", "ns", "m", "h", "d"] = "detect",
    origin: str | date = "",
    order: Literal["detect", "rising", "falling", "any"] = "detect",
    clock_change: Literal["refuse", "earlier", "later"] = "refuse",
    format: Literal["detect", "csv", "tsv", "jsonl", "json"] = "detect",
    array: str | None = None,
    encoding: str = "",
    delimiter: str | None = None,
    quoting: Literal["detect", "csv", "none"] = "detect",
    decimal: Literal["detect", "point", "comma"] = "detect",
    columns: str | Sequence[str] = (),
    skip_lines: int | None = None,
    short_rows: bool = False,
    missing: str | Sequence[str] = (),
    keep_na: bool = False,
    timeout: float | timedelta | str | None = None,
    on_progress: Callable[[int], object] | None = None,
    on_notice: Callable[[str], object] | None = None,
) -> Imported:
    """Adds the rows of CSV, TSV or JSON files, all or nothing. A path may be a new store's.

    Messages name the keywords as the command's options: --input-zone is `input_zone`. Columns in
    one str are split at commas, as there. What a callback raises ends the import.
    With `follow`, one pipe goes through a Recorder, and the rows so far stay however it ends.
    """
    options = SimpleNamespace(**locals())
    for name, types, wanted in _TYPES:
        if not isinstance(value := getattr(options, name), types | None):
            raise TypeError(f"'{name}' takes {wanted}, not {type(value).__name__}")
    if not follow and (keep_episodes or (interval, max_age, max_size) != (None, None, None)):
        raise InvalidArgument("interval, max_age, max_size and keep_episodes need follow=True")
    if isinstance(files, IOBase):
        raise TypeError("'files' takes paths, not an open file")
    for name in ("ignore", "time", "end", "columns"):
        if isinstance(names := getattr(options, name), str):
            setattr(options, name, [each.strip() for each in names.split(",")])
    options.missing = [missing] if isinstance(missing, str) else missing
    options.origin = str(origin)
    options.kind = [*dict(kind or {}).items()]
    if not isinstance(schema, Schema):
        options.schema = native_path(schema or "")
    paths = [files] if isinstance(files, str | bytes | os.PathLike) else files
    if isinstance(store, Store) and timeout is not None:
        raise InvalidArgument("an open store has a timeout of its own")
    target = store._store.get() if isinstance(store, Store) else native_path(store)
    return _native.import_files(target, [*map(native_path, paths)], options)


def parse_schema(toml: str) -> Schema:
    return _native.parse_schema(toml)


def read_schema(file: Path) -> Schema:
    return _native.read_schema(native_path(file))


def format_schema(schema: Schema) -> str:
    """As TOML, which parse_schema() and `stemdb import --schema` read."""
    return _native.format_schema(schema)
