"""Asks fleets of 10 and 100 stores, in one process and on Spark, beside one store of all events.

Run it with scripts/with-spark. Each figure is a median, with the files in the page cache.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from lobby import CHANNELS, lobby_day
from pyspark.sql import SparkSession

import stemdb
import stemdb.spark
from stemdb import Channel, Cue

DAYS = 4
SCHEMA = stemdb.Schema([*CHANNELS, Channel("speed", "number"), Channel("note", "text")])
CUES = {
    "Labels and a position": Cue(activity="fighting", person="p7", position=[150, 150]),
    "An automatic scale": Cue(activity="fighting", speed=3),
    "Words": Cue(note="w3 w40 w700"),
    "A position, 5 minutes apart": Cue(position=[150, 150], apart="5m"),
}


def camera_day(camera: int, day: int) -> dict[str, Any]:
    """All cameras watch the same days. One event in 20 has a note of six words."""
    columns = lobby_day(camera * DAYS + day)
    columns["time"] -= np.timedelta64(camera * DAYS, "D")
    random, count = np.random.default_rng([camera, day]), len(columns["time"])
    columns["speed"] = random.gamma(2, 1 + camera % 5, count).round(2)
    columns["note"] = notes = np.full(count, None)
    notes[::20] = [" ".join(f"w{n}" for n in random.zipf(1.3, 6)) for _ in notes[::20]]
    return columns


def milliseconds(work: Callable[[], object], rounds: int) -> str:
    times = []
    for _ in range(1 + rounds):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    median = statistics.median(times[1:])
    return (
        f"{median:,.0f}" if median >= 100 else f"{median:.2g}" if median < 10 else f"{median:.0f}"
    )


def scores(hits: Any) -> list[float]:
    return [hit.score for hit in hits]


def measure(spark: SparkSession, folder: Path, merged: stemdb.Store) -> None:
    fleet = stemdb.Fleet(folder)
    print(f"\n{len(fleet.names)} stores, {len(fleet):,} events; milliseconds\n")
    print("| Question | One store | Fleet | Spark |\n|---|---|---|---|")
    for name, cue in CUES.items():
        sides: list[Callable[[], Any]] = [partial(merged.recall, cue), partial(fleet.recall, cue)]
        cells = [milliseconds(side, 21) for side in sides]
        if cue.apart is None:
            sides.append(partial(stemdb.spark.recall, spark, folder, cue))
        cells.append(milliseconds(sides[2], 5) if cue.apart is None else "refused")
        if any(scores(side()) != scores(sides[0]()) for side in sides):
            raise SystemExit(f"{name}: the answers differ")
        print(f"| {name} | {' | '.join(cells)} |")

    def count_in_sql() -> dict[str, int]:
        frame = spark.read.format("stemdb").option("channels", "activity").load(str(folder))
        return dict(frame.groupBy("activity").count().collect())

    cells = [milliseconds(partial(side.count, by="activity"), 5) for side in (merged, fleet)]
    print(f"| Count by activity | {' | '.join(cells)} | {milliseconds(count_in_sql, 3)} |")
    if count_in_sql() != {g.labels["activity"]: g.events for g in merged.count(by="activity")}:
        raise SystemExit("the counts differ")
    fleet.close()
    print(f"| Opening and closing | | {milliseconds(lambda: stemdb.Fleet(folder).close(), 5)} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times fleets.")
    parser.add_argument("--stores", type=int, nargs="+", default=[10, 100])
    sizes = parser.parse_args().stores
    builder = SparkSession.builder.master("local-cluster[2,1,2048]").config(
        map={
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.executorEnv.PYTHONPATH": os.environ["PYTHONPATH"],
        }
    )
    with tempfile.TemporaryDirectory() as scratch, builder.getOrCreate() as spark:
        stemdb.spark.register(spark)
        folder = Path(scratch, "fleet")
        folder.mkdir()
        merged = stemdb.Store(Path(scratch, "merged.stem"), SCHEMA)
        for camera in range(max(sizes)):
            with stemdb.Store(folder / f"{camera:05}.stem", SCHEMA) as store:
                for day in range(DAYS):
                    store.append_columns(camera_day(camera, day))
                merged.append(store)
            if camera + 1 in sizes:
                measure(spark, folder, merged)


if __name__ == "__main__":
    main()
