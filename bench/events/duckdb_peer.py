"""Runs statements in DuckDB for the benchmark, and times them here.

Usage: duckdb_peer.py DATABASE ROWS, where ROWS holds six 64-bit integers for each event. Each line
read is a statement. Each line written is its time in microseconds, then its first column.
"""

import sys
import time

import duckdb
import numpy as np

COLUMNS = {
    "time": "UINTEGER",
    "who": "USMALLINT",
    "activity": "UTINYINT",
    "x": "SMALLINT",
    "y": "SMALLINT",
    "landmark": "UTINYINT",
}


def load(connection: duckdb.DuckDBPyConnection, path: str) -> None:
    rows = np.fromfile(path, dtype=np.int64).reshape(-1, len(COLUMNS))
    connection.register("source", {name: rows[:, i].copy() for i, name in enumerate(COLUMNS)})
    casts = ", ".join(f"{name}::{kind} AS {name}" for name, kind in COLUMNS.items())
    connection.execute(f"CREATE TABLE events AS SELECT {casts} FROM source")
    connection.unregister("source")
    connection.execute("CHECKPOINT")


def main() -> None:
    connection = duckdb.connect(sys.argv[1], config={"threads": 1})
    connection.execute("SET enable_progress_bar = false")
    load(connection, sys.argv[2])
    for statement in sys.stdin:
        start = time.perf_counter()
        columns = connection.execute(statement).fetchnumpy()
        elapsed = time.perf_counter() - start
        print(elapsed * 1e6, *next(iter(columns.values())), flush=True)


if __name__ == "__main__":
    main()
