"""Reads and appends a year of the lobby through NumPy and through Arrow, and compares the times.

It needs pyarrow. Each side starts or ends with the whole year in memory, in its own usual form:

  read, NumPy     store.columns(), with an object for each label
  read, Arrow     pyarrow.table(store)
  append, NumPy   append_columns() of what columns() gave, to a new file, with its commit
  append, Arrow   append() of that table, to a new file, with its commit
  append, Arrow with strings   the same with labels spelled out, as DuckDB gives them

Gains are over NumPy with default settings, under which only an append from Arrow takes two threads.
The sides take turns, and each figure is the least of its rounds. The file is in the page cache.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
from lobby import CHANNELS, lobby_day

import stemdb

SCHEMA = stemdb.Schema(CHANNELS)


class Timings:
    """The least elapsed and CPU seconds of each side."""

    def __init__(self) -> None:
        self.least: dict[str, tuple[float, float]] = {}

    def measure(self, side: str, work: Callable[..., Any], *arguments: object) -> Any:
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        before = self.least.get(side, (wall, cpu))
        self.least[side] = min(wall, before[0]), min(cpu, before[1])
        return result

    def print(self) -> None:
        print("| Side | Seconds | Gain | CPU seconds | Gain |\n|---|---|---|---|---|")
        for side, (wall, cpu) in sorted(self.least.items(), key=lambda item: item[0][0] != "r"):
            base = self.least[side.split(",")[0] + ", NumPy"]
            gain, cpu_gain = base[0] / wall, base[1] / cpu
            print(f"| {side} | {wall:.3f} | {gain:.1f}x | {cpu:.3f} | {cpu_gain:.1f}x |")


def spelled_out(table: Any) -> Any:
    fields = [
        field.with_type(pa.string()) if pa.types.is_dictionary(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def run_round(store: stemdb.Store, path: Path, timings: Timings) -> None:
    def append(side: str, method: Callable[..., range], events: object, threads: int = 1) -> None:
        with stemdb.Store(path, SCHEMA, threads=threads) as copy:
            timings.measure(side, method, copy, events)
            if copy.count(by="activity") != store.count(by="activity"):
                raise SystemExit(f"{side} stored other events")
        stemdb.destroy(path)

    columns = timings.measure("read, NumPy", store.columns)
    append("append, NumPy", stemdb.Store.append_columns, columns)
    append("append, NumPy with threads=2", stemdb.Store.append_columns, columns, threads=2)
    del columns
    table = timings.measure("read, Arrow", pa.table, store)
    append("append, Arrow", stemdb.Store.append, table)
    append("append, Arrow with strings", stemdb.Store.append, spelled_out(table))


def main() -> None:
    parser = argparse.ArgumentParser(description="Times NumPy and Arrow, in and out.")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    timings = Timings()
    with (
        tempfile.TemporaryDirectory() as folder,
        stemdb.Store(Path(folder, "lobby.stem"), SCHEMA) as store,
    ):
        with store.write() as writer:
            for day in range(options.days):
                writer.append_columns(lobby_day(day))
        for _ in range(options.rounds):
            run_round(store, Path(folder, "copy.stem"), timings)
        print(f"{len(store):,} events\n")
    timings.print()


if __name__ == "__main__":
    main()
