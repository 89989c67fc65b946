"""What producers give, and what would change on its way into a store."""

import re
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pytest

import stemdb
from stemdb import Channel, Schema, Store

pa = pytest.importorskip("pyarrow")  # Debian has none.
pd = pytest.importorskip("pandas", "3")

NOON = datetime(2025, 7, 1, 12, tzinfo=timezone.utc)
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
STRINGS = [pa.string(), pa.large_string(), pa.string_view()]
LISTS = [pa.list_, pa.large_list, pa.list_view, pa.large_list_view, lambda item: pa.list_(item, 2)]
LONG = "longer than the twelve bytes of a view"


def table(name, column):
    return pa.table({"time": pa.repeat(NOON, len(column)), name: column})


def stored(store, name, column):
    """The column lies at an offset, and goes in whole, and in slices among which one is empty."""
    padded = table(name, pa.concat_arrays([column] * 11)).slice(9 * len(column), len(column))
    (batch,) = padded.to_batches()
    slices = pa.Table.from_batches([batch.slice(0, 1), batch.slice(1, 0), batch.slice(1)])
    whole, sliced = ([store[n].get(name) for n in store.append(each)] for each in (padded, slices))
    assert whole == sliced
    return whole


@pytest.mark.parametrize("kind", STRINGS, ids=str)
@pytest.mark.parametrize("name", ["room", "note"])
def test_strings(store, name, kind):
    values = ["a", None, LONG, "", "twelve bytes", "ž", "a"]
    assert stored(store, name, pa.array(values, kind)) == values


@pytest.mark.parametrize("index", INTEGERS)
@pytest.mark.parametrize("labels", [["a", LONG, None], ["a", LONG, "c"]])
@pytest.mark.parametrize("codes", [[1, 0, 2, 1], [2, None, 0]])
def test_dictionaries(store, index, labels, codes):
    dictionary = pa.array(["unused", *labels]).slice(1)
    column = pa.DictionaryArray.from_arrays(pa.array(codes, index), dictionary)
    expected = [None if code is None else labels[code] for code in codes]
    assert stored(store, "room", column) == expected
    assert [store[n].get("room") for n in store.append(table("room", column))] == expected


@pytest.mark.parametrize("kind", [*INTEGERS, "float16", "float32", "float64"])
def test_numbers(store, kind):
    limits = np.finfo(kind) if "float" in kind else np.iinfo(kind)
    values = np.array([limits.min, 0, 1, 2**63 if kind == "uint64" else limits.max], kind)
    if kind == "int64":
        values[-1] = 2**53
    if "float" in kind:
        values[1] = limits.smallest_subnormal
    column = pa.concat_arrays([pa.array(values), pa.nulls(1, kind)])
    assert stored(store, "speed", column) == [*values.tolist(), None]


@pytest.mark.parametrize("kind", [pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256])
def test_decimals(store, kind):
    column = pa.array([Decimal("-0.007"), None, Decimal("12345.1")], kind(9, 3))
    assert stored(store, "speed", column) == [-0.007, None, 12345.1]
    assert stored(store, "room", column) == ["-0.007", None, "12345.100"]


@pytest.mark.parametrize("make", LISTS)
def test_lists(store, make):
    for name, item, values in [
        ("position", pa.int16(), [[1, 2], None, [3, 4]]),
        ("position", pa.float64(), [[0.1, 2], [3, 4]]),
        ("objects", pa.string(), [["a", LONG], None, ["c", "a"]]),
        ("objects", pa.dictionary(pa.int8(), pa.string()), [["a", "b"], ["c", "a"]]),
    ]:
        assert stored(store, name, pa.array(values, make(item))) == values


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("speed", pa.array([True, None, False]), [1, None, 0]),
        ("speed", pa.array([2.5, 1, 2.5]).dictionary_encode(), [2.5, 1, 2.5]),
        ("speed", pa.array([Decimal(2**80), Decimal(1)]), [2**80, 1]),
        ("room", pa.array([2**64 - 1, 7], pa.uint64()), ["18446744073709551615", "7"]),
        ("room", pa.array([True, False]), ["true", "false"]),
        ("objects", pa.array(["keys", None]), [["keys"], None]),
        ("objects", pa.array([[], None]), [[], None]),
        ("switches", pa.array([[1, 0, 1], None]), [[True, False, True], None]),
        ("position", pa.array([[None, None], [1, 2]]), [None, [1, 2]]),
        ("location", pa.array([[1, 2], None]), [(1, 2), None]),
        ("location", pa.array([{"lon": 2, "lat": 1.5}, {}, None]), [(1.5, 2), None, None]),
        ("meaning", pa.nulls(2), [None, None]),
        ("note", pa.nulls(2, pa.float64()), [None, None]),
        ("end", pa.array([None, NOON]), [None, NOON]),
    ],
)
def test_other_forms(store, name, column, expected):
    assert stored(store, name, column) == expected


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("zone", ["UTC", "Asia/Seoul", "+05:30", None])
def test_timestamps(store, unit, zone):
    times = [NOON, datetime(1969, 12, 31, 23, 59, 59, tzinfo=timezone.utc)]
    given = pa.table({"seen": pa.array(times, pa.timestamp(unit, zone))})
    new = Store.in_memory()
    assert [new[n]["time"] for n in new.append(given)] == times
    assert new.schema == Schema(zone=zone if zone == "Asia/Seoul" else "UTC")
    if zone is None:
        with pytest.raises(stemdb.InvalidArgument, match="'seen' has no time zone"):
            store.append(given)
    else:
        assert [store[n]["time"] for n in store.append(given)] == times


@pytest.mark.parametrize("kind", [pa.date32(), pa.date64(), pa.string()], ids=str)
def test_dates_and_text_are_in_the_zone_of_the_store(store, kind):
    store.append(pa.table({"time": pa.array([date(2025, 7, 2)]).cast(kind)}))
    assert store[1]["time"] == datetime(2025, 7, 1, 22, tzinfo=timezone.utc)


def test_simulated_time():
    run = Store.in_memory(Schema(zone="simulated"))
    run.append(pa.table({"time": [1.5], "end": pa.array([timedelta(minutes=1)], pa.duration("s"))}))
    assert run[1] == {"_id": 1, "time": 1.5, "end": 60}
    for time, cause in [(NOON, "simulated"), (pa.MonthDayNano([1, 0, 0]), "months")]:
        with pytest.raises(stemdb.InvalidArgument, match=f"'time' .*{cause}"):
            run.append(pa.table({"time": [time]}))


def stamps(unit, *counts):
    return pa.array(counts, pa.timestamp(unit, "UTC"))


@pytest.mark.parametrize(
    ("name", "column", "message"),
    [
        ("speed", [1, 2**53 + 1], "index 1 of the stream, 'speed' would round 9007199254740993"),
        ("speed", [Decimal(2**53) + Decimal("0.5")], "'speed' would round 9007199254740992.5"),
        ("speed", [Decimal(10**50)], "'speed' has more than 38 digits"),
        ("speed", [1, None, float("nan")], "index 2 of the stream, 'speed' is NaN"),
        ("speed", [1, float("inf")], "index 1 of the stream, 'speed' is inf"),
        ("speed", ["1"], "'speed' holds strings, which do not suit a number channel"),
        ("room", [0.5], "'room' takes labels"),
        ("room", ["x" * 5000], "a label of 'room' has 5000 bytes"),
        ("room", pa.array([b"\xff"]).view(pa.string()), "a label of 'room' is not UTF-8"),
        ("position", [[1, 2], None, [3, 2**53 + 1]], "index 2 of the stream, 'position' would"),
        ("position", [[1, 2], [3]], "index 1 of the stream, 'position' takes 2 per row, not 1"),
        ("position", [[1, 2], [3, None]], "index 1 of the stream, 'position' has a null in only"),
        ("location", [{"lat": 1, "lon": None}], "'location' has a null in only"),
        ("objects", [[], ["a"], [], [None]], "index 3 of the stream, 'objects' has a null"),
        ("switches", [[0, 1, 2]], "'switches'"),
        ("time", [NOON, None], "index 1 of the stream, 'time' is null"),
        ("time", [1700000000], "'time' holds integers, but takes timestamps"),
        ("time", ["soon"], "'time' cannot be read: 'soon'"),
        ("time", stamps("ns", 1000, 1001), "index 1 of the stream, 'time' has nanoseconds"),
        ("time", stamps("s", 2**62), "'time' lies outside the years"),
        ("end", stamps("us", -(2**63)), "'end' lies outside the years"),
        ("end", stamps("s", 0), "ends before it starts"),
        ("photo", [b"png"], "'photo', which holds binary data"),
        (
            "tags",
            pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
            "'tags', which holds maps",
        ),
        ("seen", [NOON], "'seen' holds timestamps, which no channel takes"),
        ("grid", [[[1]]], "'grid' holds lists of lists of integers"),
        ("arm", [{"x": 1, "y": 2}], "'arm' holds structs"),
        ("_own", [1], "'_own' cannot be a name"),
        ("nothing", pa.array([[]], pa.list_(pa.float64())), "'nothing' has 0 dimensions"),
    ],
)
def test_refusals_change_nothing(store, name, column, message):
    schema = store.schema
    with pytest.raises(stemdb.InvalidArgument, match=re.escape(message)):
        store.append(table(name, column).add_column(0, "fresh", pa.repeat(1, len(column))))
    assert (len(store), store.schema) == (0, schema)


def test_what_is_no_table_of_events(store):
    twice = table("room", ["a"]).append_column("room", [["b"]])
    stated = pa.schema([("time", pa.date32()), pa.field("x", "f8", metadata={"stemdb.kind": "?"})])
    for given, message in [
        (twice, "two columns 'room'"),
        (pa.table({"room": ["a"]}), "no column 'time'"),
        (pa.table({"a": [NOON], "b": [NOON]}), "no column 'time'"),
        (pa.chunked_array([[1]]), "one column, not a table"),
        (stated.empty_table(), "metadata of 'x'"),
    ]:
        with pytest.raises(stemdb.InvalidArgument, match=message):
            store.append(given)
    with pytest.raises(TypeError, match="no keywords"):
        store.append(table("speed", [1]), room="hall")


def test_a_late_fault_discards_the_whole_write(store):
    good = table("speed", np.ones(50_000))

    def failing():
        yield from good.to_batches()
        raise RuntimeError("the sensor is gone")

    with pytest.raises(stemdb.Error, match="the sensor is gone"):
        store.append(pa.RecordBatchReader.from_batches(good.schema, failing()))
    late = pa.concat_tables([good, table("speed", [1, np.inf])])
    with pytest.raises(stemdb.InvalidArgument, match="write is over"), store.write() as writer:
        writer.append(room="hall")
        with pytest.raises(stemdb.InvalidArgument, match="index 50001 of the stream"):
            writer.append(late)
    assert len(store) == 0


def test_channels_are_inferred_once_they_have_values():
    columns = {
        "name": (["New York", "Rome"], Channel("name")),
        "said": (["where did I put my keys", "yes"], Channel("said", "text")),
        "status": (["the door is now open"] * 2, Channel("status")),
        "blob": (["x" * 257, None], Channel("blob", "text")),
        "open": ([True, False], Channel("open")),
        "user_id": ([2**62 + 1, 2], Channel("user_id")),
        "count": ([1, 2], Channel("count", "number")),
        "tag_ids": ([[1], [2, 3]], Channel("tag_ids", "set")),
        "force": ([None, [1, 2, 3]], Channel("force", "vector", 3)),
        "embedding": ([np.ones(2, "f4")] * 2, Channel.embedding("embedding", 2)),
    }
    given = pa.table({"time": [NOON] * 2} | {name: each[0] for name, each in columns.items()})
    empty = pa.table(
        [[NOON], *(pa.nulls(1, kind) for kind in given.schema.types[1:])], given.schema
    )
    store = Store.in_memory()
    store.append(pa.concat_tables([empty, given]))
    assert store.schema == Schema([each[1] for each in columns.values()])
    assert store[2]["user_id"] == str(2**62 + 1)


def test_frames_with_an_index_and_their_rows(store):
    frame = pd.DataFrame({"time": [NOON] * 4, "speed": [1, np.nan, 3, 4]}).iloc[[0, 1, 3]]
    store.append(frame)
    store.append(frame.set_index("time"))
    assert store.append(frame.iloc[2]).id == 7
    assert [event.get("speed") for event in store] == [1, None, 4, 1, None, 4, 4]


def test_heavy_rows_go_in_smaller_slices(store):
    notes = [f"{n:04}" * (250_000 if 20 <= n < 60 else 1) for n in range(300)]
    store.append(table("note", notes))
    assert pa.table(store)["note"].to_pylist() == notes


def test_a_batch_carries_only_its_own_labels(store):
    store.append(
        table("room", pa.array(np.arange(150_000) // 2).cast("string").dictionary_encode())
    )
    rooms = pa.table(store)["room"]
    assert [len(chunk.dictionary) for chunk in rooms.chunks] == [32768, 32768, 9464]
    assert rooms.to_pylist() == [str(n // 2) for n in range(150_000)]


def test_the_time_is_taken_only_where_no_other_column_could_be():
    for columns in (
        {"timestamp": ["2025-01-01"], "born": [NOON]},
        {"born": [NOON.date()]},
        {"start": ["2025-01-01"], "end_time": [NOON]},
        {"Date": [NOON.date()], "Time": ["08:30"]},
    ):
        with pytest.raises(stemdb.InvalidArgument, match="no column 'time'"):
            Store.in_memory().append(pa.table(columns))
    for column in ({"date": [NOON.date()]}, {"created": [NOON], "timeout": [3], "_id": [1.0]}):
        assert len(Store.in_memory().append(pa.table(column))) == 1


def test_columns_go_where_those_of_files_do():
    parts = Channel("position", "vector", 2, columns=["x", "y"], scale=1)
    store = Store.in_memory(
        Schema([parts, Channel("a"), Channel("tags", "set")], [stemdb.Field("place", "position")])
    )
    store.alter(rename={"a": "who"})
    assert stored(store, "a", pa.array(["ann"])) == [None]
    assert {event["who"] for event in store} == {"ann"}
    for name, value, message in [
        ("x", 1, "a part of 'position'"),
        ("tags", "a|b", "several labels"),
        ("place", "kitchen", "the name of a field"),
        ("_id", "5f3a", "_id"),
    ]:
        with pytest.raises(stemdb.InvalidArgument, match=message):
            store.append(table(name, pa.array([value])))


def test_ids_that_pandas_made_floats_are_labels():
    store = Store.in_memory()
    store.append(pd.DataFrame({"time": [NOON] * 2, "user_id": [7, None]}))
    assert [event.get("user_id") for event in store] == ["7", None]
    for inexact in (7.5, 2.0**53):
        with pytest.raises(stemdb.InvalidArgument, match="no exact whole number"):
            store.append(table("user_id", pa.array([inexact])))


def test_missing_vectors_count_towards_a_batch():
    store = Store.in_memory(Schema([Channel.embedding("meaning", 4096)]))
    store.append_columns(time=np.arange(3000).astype("datetime64[s]"))
    for source in (store, store.recall(time=NOON, k=3000)):
        sizes = [len(batch) for batch in pa.RecordBatchReader.from_stream(source)]
        assert sum(sizes) == 3000 and max(sizes) * 4096 * 8 < 33 << 20


def test_ctrl_c_in_a_producer_stays_one(store):
    def batches():
        raise KeyboardInterrupt
        yield

    schema = table("room", pa.array(["a"])).schema
    with pytest.raises(KeyboardInterrupt):
        store.append(pa.RecordBatchReader.from_batches(schema, batches()))
