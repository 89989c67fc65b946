"""Round trips through DuckDB, Polars, pandas and Parquet, which Debian lacks."""

import dataclasses
import gc
import pickle
import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest

import stemdb
from stemdb import Channel, Field, Schema, Store

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
duckdb = pytest.importorskip("duckdb")
pd = pytest.importorskip("pandas", "3")
pl = pytest.importorskip("polars")

START = datetime(2025, 10, 26, 0, 30, 0, 1, timezone.utc)
CHANNELS = [
    Channel("room"),
    Channel("objects", "set"),
    Channel("heading", "number", period=360),
    Channel("position", "vector", 2, scale=(0.1, 1e20)),
    Channel("colour", "vector", 3, precision="float32"),
    Channel.embedding("meaning", 64),
    Channel.rotation("pose"),
    Channel("switches", "bits", 19),
    Channel("note", "text", language="german"),
    Channel("location", "geo", scale=50),
]


def event(n):
    """Each channel is missing at its own pace."""
    values = {
        "end": START + timedelta(days=1, seconds=n),
        "room": ["hall", "", "küche 🍳", "a label of more than twelve bytes"][n % 4],
        "objects": [f"thing {n + k}" for k in range(n % 3)],
        "heading": n / 7,
        "position": [n / 3, -1e300],
        "colour": [n / 3, 0.1, 1e-30],
        "meaning": [(n + k) / 9 for k in range(1, 65)],
        "pose": [0.1, 0.2, n, 1],
        "switches": [(n + k) % 3 == 0 for k in range(19)],
        "note": f"this is what note {n} says" if n % 5 else "",
        "location": (n / 100 - 45, 0.1),
    }
    present = {name: value for k, (name, value) in enumerate(values.items()) if n % (k + 3) != 1}
    return {"time": START + timedelta(seconds=n), **present}


@pytest.fixture
def house():
    schema = Schema(CHANNELS, zone="Europe/Prague", time_scale=timedelta(seconds=90.5))
    with Store.in_memory(schema) as store:
        store.extend(event(n) for n in range(200))
        yield store


def through_arrow_parquet(source, path):
    batches = pa.RecordBatchReader.from_stream(source)
    with parquet.ParquetWriter(path, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch, row_group_size=70)
    file = parquet.ParquetFile(path)
    return pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches(50))


def through_duckdb_parquet(source, path):
    duckdb.sql("from source").write_parquet(str(path))
    return duckdb.read_parquet(str(path))


def through_polars_parquet(source, path):
    pl.DataFrame(source).write_parquet(path)
    return pl.read_parquet(path)


KEEP_METADATA = {
    "stemdb": lambda source, path: source,
    "pyarrow": lambda source, path: pa.table(source),
    "slices": lambda source, path: pa.Table.from_batches(pa.table(source).to_batches(7)),
    "parquet": through_arrow_parquet,
}
TOOLS = KEEP_METADATA | {
    "duckdb": lambda source, path: duckdb.from_arrow(source),
    "duckdb parquet": through_duckdb_parquet,
    "polars": lambda source, path: pl.DataFrame(source),
    "polars slices": lambda source, path: pl.concat(
        pl.DataFrame(source).iter_slices(7), rechunk=False
    ),
    "polars parquet": through_polars_parquet,
    "pandas": lambda source, path: pd.DataFrame.from_arrow(source),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_every_kind_comes_back(house, tool, tmp_path):
    copy = Store.in_memory(house.schema)
    assert copy.append(TOOLS[tool](house, tmp_path / "t.parquet")) == range(1, 201)
    assert list(copy) == list(house)
    assert copy.schema == house.schema


@pytest.mark.parametrize("tool", TOOLS)
def test_every_kind_makes_a_new_store(house, tool, tmp_path):
    copy = Store(tmp_path / "new.stem", Schema())
    copy.append(TOOLS[tool](house, tmp_path / "t.parquet"))
    assert list(copy) == list(house)
    if tool in KEEP_METADATA:
        assert copy.schema == house.schema

    def shapes(schema):
        return [(each.name, each.kind, each.dimensions, each.precision) for each in schema.channels]

    assert shapes(copy.schema) == shapes(house.schema)
    assert copy.schema.channels[5].metric == "cosine"
    if "duckdb" not in tool:  # It gives every time in its own zone.
        assert copy.schema.zone == "Europe/Prague"


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("rows", [0, 3])
def test_channels_without_any_value(tool, rows, tmp_path):
    bare, copy = (Store.in_memory(Schema(CHANNELS)) for _ in range(2))
    bare.extend([{"time": START}] * rows)
    if rows or "slices" not in tool:
        assert len(copy.append(TOOLS[tool](bare, tmp_path / "t.parquet"))) == rows
    assert list(copy) == list(bare)


@pytest.mark.parametrize("tool", [tool for tool in TOOLS if tool != "duckdb parquet"])
def test_simulated_time(tool, tmp_path):
    run = Store.in_memory(Schema([Channel("act")], zone="simulated"))
    run.extend([{"time": -0.000001, "act": "eat"}, {"time": 1e9 + 0.000001, "end": 2e9}])
    copy = Store.in_memory()
    copy.append(TOOLS[tool](run, tmp_path / "t.parquet"))
    assert (copy.schema, list(copy)) == (run.schema, list(run))


def test_what_each_tool_sees(house):
    house.add_field(Field("place", ["room"]))
    nodes = [each.get("_nodes", {}).get("place") for each in house]
    table = pa.table(house)
    table.validate(full=True)
    assert table.column_names == ["_id", "time", "end", *(each.name for each in CHANNELS), "place"]
    assert table["room"].type == pa.dictionary(pa.int32(), pa.string())
    assert table["objects"].type == pa.list_(pa.large_string())
    assert table["time"].type == pa.timestamp("us", "Europe/Prague")
    assert table["_id"].to_pylist() == list(range(1, 201))
    assert table["place"].to_pylist() == nodes

    halls = len(list(house.events(where={"room": "hall"})))
    assert duckdb.sql("select count(*) from house where room = 'hall'").fetchall() == [(halls,)]
    assert duckdb.sql("select location.latitude, objects from house where _id = 3").fetchall() == [
        (-44.98, ["thing 2", "thing 3"])
    ]
    assert pl.DataFrame(house).filter(pl.col("room") == "hall").height == halls
    frame = pd.DataFrame.from_arrow(house)
    assert (frame["room"] == "hall").sum() == halls
    assert list(frame["meaning"][0]) == house[1]["meaning"]

    copy = Store.in_memory()
    copy.append(table)
    assert copy.schema == dataclasses.replace(house.schema, fields=())


def test_a_selection_starts_afresh_and_stays_an_iterator(house):
    chosen = house.events(where={"room": "hall"}, channels="note", reverse=True)
    ids = [each["_id"] for each in house.events(where={"room": "hall"}, reverse=True)]
    house.append(time=START, room="hall")
    assert iter(chosen) is chosen
    assert next(chosen)["_id"] == ids[0]
    for _ in range(2):
        assert duckdb.sql("select _id from chosen").fetchall() == [(each,) for each in ids]
    assert pa.table(chosen).column_names == ["_id", "time", "end", "note"]
    assert [each["_id"] for each in chosen] == ids[1:]
    assert pa.table(chosen).num_rows == len(ids) + 1
    assert next(chosen, None) is None


def test_snapshots_scopes_and_recorders(house):
    before = house.snapshot()
    own = house.scoped(room="attic")
    own.append(pa.table({"time": [START], "heading": [1]}))
    assert pa.table(before).num_rows == 200
    assert pa.table(own)["room"].to_pylist() == ["attic"]
    with stemdb.Recorder(house, interval="1h") as recorder:
        recorder.append(time=START, room="pending")
        assert duckdb.sql("select _id from recorder where room = 'pending'").fetchall() == [(202,)]
        recorder.append(duckdb.sql("select time, room from recorder where room = 'pending'"))
        assert [house[n]["room"] for n in (202, 203)] == ["pending"] * 2


def test_hits(house):
    house.add_field(Field("place", ["room"]))
    hits = house.recall(room="hall", heading=3, k=60)
    table = pa.table(hits)
    table.validate(full=True)
    assert table["_score"].to_pylist() == [hit.score for hit in hits]
    rows = pa.table(house).to_pylist()
    assert table.drop_columns("_score").to_pylist() == [rows[hit.event["_id"] - 1] for hit in hits]
    assert pickle.loads(pickle.dumps(hits)) == hits == list(hits)

    del hits[2:]
    hits.reverse()
    assert duckdb.sql("select _id from hits").fetchall() == [(hit.event["_id"],) for hit in hits]
    assert pl.DataFrame(hits)["_score"].to_list() == [hit.score for hit in hits]
    assert pd.DataFrame.from_arrow(hits).shape == (2, 15)
    assert len(Store.in_memory().append(hits)) == 2
    (none,) = house.recall_each([stemdb.Cue(room="nowhere", channels="note")])
    empty = pa.table(none)
    assert (empty.num_rows, empty.column_names) == (0, ["_id", "_score", "time", "end", "note"])


def test_counts(house):
    house.add_field(Field("place", ["room"]))
    groups = house.count(by=["room", "place"], per="hour", of="heading", zone="Asia/Seoul")
    table = pa.table(groups)
    table.validate(full=True)
    assert table["_period"].type == pa.timestamp("us", "Asia/Seoul")
    assert table.to_pylist() == [
        group.labels
        | {
            f"_{name}": getattr(group, name)
            for name in ("period", "events", "covered", "first", "last")
        }
        | {
            f"heading.{part}": getattr(group.of["heading"], part, None)
            for part in ("least", "mean", "greatest")
        }
        for group in groups
    ]
    assert duckdb.sql("select sum(_events) from groups").fetchall() == [(200,)]
    assert pl.DataFrame(groups)["_events"].sum() == 200
    assert pd.DataFrame.from_arrow(groups)["_events"].sum() == 200


def test_a_stream_outlives_its_store_and_then_frees_the_file(tmp_path):
    path = tmp_path / "s.stem"
    with Store(path, Schema([Channel("room")])) as store:
        store.append(time=START, room="hall")
        batches = pa.RecordBatchReader.from_stream(store)
        unread = store.__arrow_c_stream__()
    assert batches.read_all()["room"].to_pylist() == ["hall"]
    with pytest.raises(stemdb.Busy):
        stemdb.compact(path)
    del unread
    gc.collect()
    stemdb.compact(path)


def run_alone(code, *arguments):
    """A deadlock fails the test, and memory is measured from a fresh start."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, timeout=120, stdout=subprocess.PIPE).stdout


def test_a_store_appends_a_query_over_itself(tmp_path):
    code = """if True:
        import sys, duckdb, pyarrow, stemdb
        duckdb.sql("set threads = 4")
        store = stemdb.Store(sys.argv[1], stemdb.Schema())
        store.append(duckdb.sql("select to_timestamp(n) as time, n from range(300000) as t(n)"))
        store.append(duckdb.sql("select a.* from store a join store b using (n) where n % 2 = 0"))
        batches = pyarrow.RecordBatchReader.from_stream(store)
        by_python = pyarrow.RecordBatchReader.from_batches(batches.schema, (b for b in batches))
        store.append(duckdb.sql("from by_python"))
        store.append(store)
        print(*duckdb.sql("select count(*), sum(n)::bigint from store").fetchone())
    """
    total = 4 * (sum(range(300000)) + sum(range(0, 300000, 2)))
    assert run_alone(code, tmp_path / "s.stem").split() == [b"1800000", b"%d" % total]


def test_memory_is_bounded_both_ways(tmp_path):
    """A gigabyte of values goes in and comes out."""
    code = """if True:
        import resource, sys, duckdb, numpy as np, pyarrow as pa, stemdb
        duckdb.sql("set threads = 1")
        rows = 1 << 15
        ones = pa.FixedSizeListArray.from_arrays(np.ones(rows * 8), 8)
        def batch(n):
            times = pa.array(np.arange(n * rows, (n + 1) * rows), pa.timestamp("s", "UTC"))
            return pa.record_batch({"time": times} | {f"v{k}": ones for k in range(8)})
        batches = pa.RecordBatchReader.from_batches(batch(0).schema, map(batch, range(64)))
        store = stemdb.Store(sys.argv[1], stemdb.Schema())
        def peak():
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        before = peak()
        store.append(batches)
        read = sum(each.num_rows for each in pa.RecordBatchReader.from_stream(store))
        stream = store.__arrow_c_stream__()
        (summed,) = duckdb.sql("select sum(v7[8])::bigint from stream").fetchone()
        print(read, summed, peak() - before)
    """
    read, summed, megabytes = map(int, run_alone(code, tmp_path / "s.stem").split())
    assert read == summed == 1 << 21
    assert megabytes < 400


def test_duckdb_takes_a_set_that_starts_with_many_missing():
    store = Store.in_memory(Schema(CHANNELS))
    store.extend([{"time": START}] * 5000 + [event(2)])
    copy = Store.in_memory()
    copy.append(duckdb.sql("from store"))
    assert list(copy) == list(store)


def test_the_examples_in_the_manual(run_manual):
    run_manual("arrow.md")
