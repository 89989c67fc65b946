"""Reads and appends a year of the lobby through NumPy and through Arrow, and compares the times.

It needs pyarrow. Each side starts or ends with the whole year in memory, in its own usual form:

  read, NumPy     store.columns(), with an object for each label
  read, Arrow     pyarrow.table(store)
  append, NumPy   append_columns() of what columns() gave, to a new file, with its commit
  append, Arrow   append() of that table, to a new file, with its commit
  append, Arrow with strings   the same with labels spelled out, as DuckDB gives them
  append, ... on N threads     the same to a store opened with that many; the default is one

Gains are over NumPy with the default.
The sides take turns, and each figure is the least of its rounds. The file is in the page cache.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

import stemdb
from stemdb import Channel

SIZE = np.array([384, 288])
SCHEMA = stemdb.Schema(
    [
        Channel("person"),
        Channel("activity"),
        Channel("position", "vector", 2, scale=SIZE.tolist()),
        Channel("landmark"),
    ]
)
VISITS, SECONDS = 1000, 30
PEOPLE = np.array([f"p{n}" for n in range(2000)], object)
LANDMARKS = np.array([f"zone{n}" for n in range(9)], object)
ACTIVITIES = np.array(
    ["walking", "waiting", "browsing", "meeting", "sitting", "running", "dropping", "fighting"],
    object,
)
SHARES = [0.40, 0.20, 0.15, 0.10, 0.08, 0.04, 0.02, 0.01]


def lobby_day(day: int) -> dict[str, Any]:
    """By the rules of bench/events/lobby.cc, with other random numbers."""
    random = np.random.default_rng(day)
    starts = day * 86_400 + random.integers(86_400 - SECONDS, size=VISITS)
    place = random.random((VISITS, 2)) * (SIZE - 1)
    pace = random.uniform(-6, 6, (VISITS, 2))
    activity = random.choice(8, VISITS, p=SHARES)
    places, activities = [], []
    for _ in range(SECONDS):
        places.append(place.round())
        activities.append(activity)
        pace += random.uniform(-1, 1, pace.shape)
        pace[(place + pace < 0) | (place + pace > SIZE - 1)] *= -1
        place = place + pace
        changes = random.random(VISITS) < 0.03
        activity = np.where(changes, random.choice(8, VISITS, p=SHARES), activity)
    seconds = (np.arange(SECONDS)[:, None] + starts).ravel()
    order = seconds.argsort(kind="stable")
    position = np.concatenate(places)[order]
    return {
        "time": np.datetime64("2017-01-01T00:00:00") + seconds[order],
        "person": np.tile(random.choice(PEOPLE, VISITS), SECONDS)[order],
        "activity": ACTIVITIES[np.concatenate(activities)[order]],
        "position": position,
        "landmark": LANDMARKS[(position * 3 // SIZE).astype(int) @ [1, 3]],
    }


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


def run_round(store: stemdb.Store, path: Path, threads: int, timings: Timings) -> None:
    def append(side: str, method: Callable[..., range], events: object) -> None:
        for count, name in [(1, side), (threads, f"{side} on {threads} threads")]:
            with stemdb.Store(path, SCHEMA, threads=count) as copy:
                timings.measure(name, method, copy, events)
                if copy.count(by="activity") != store.count(by="activity"):
                    raise SystemExit(f"{name} stored other events")
            stemdb.destroy(path)

    columns = timings.measure("read, NumPy", store.columns)
    append("append, NumPy", stemdb.Store.append_columns, columns)
    del columns
    table = timings.measure("read, Arrow", pa.table, store)
    append("append, Arrow", stemdb.Store.append, table)
    append("append, Arrow with strings", stemdb.Store.append, spelled_out(table))


def main() -> None:
    parser = argparse.ArgumentParser(description="Times NumPy and Arrow, in and out.")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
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
            run_round(store, Path(folder, "copy.stem"), options.threads, timings)
        print(f"{len(store):,} events\n")
    timings.print()


if __name__ == "__main__":
    main()
