"""Zones, wide integers and missing values, in the forms that data frames give them."""

import subprocess
import sys
from datetime import date, datetime, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import stemdb

# In Prague, both are 02:30.
TIMES = np.array(["2025-10-26T00:30", "2025-10-26T01:30"], "datetime64[ns]")
FIRST = datetime(2025, 10, 26, 0, 30, tzinfo=timezone.utc)
MISSING = [None, pd.NA, pd.NaT, np.datetime64("NaT", "s"), np.timedelta64("NaT", "s"), np.ma.masked]
VALUES = {
    "end": datetime(2026, 1, 1, tzinfo=timezone.utc),
    "room": "hall",
    "objects": ["keys"],
    "speed": 1,
    "position": [1, 2],
    "switches": [True, False, True],
    "note": "text",
    "location": (1, 2),
    "meaning": [1, 0, 0],
}


def arrow():
    return pytest.importorskip("pyarrow")  # Debian has none.


def arrow_series(values, arrow_type=None):
    return pd.Series(pd.arrays.ArrowExtensionArray(arrow().array(values, arrow_type)))


def test_the_package_does_not_import_pandas():
    code = "import stemdb, sys; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["time", "end"])
@pytest.mark.parametrize(
    "make",
    [
        pd.Series,
        pd.DatetimeIndex,
        pd.array,
        pd.Categorical,
        lambda times: arrow_series(times),
        lambda times: arrow().array(times),
    ],
)
def test_times_without_a_zone_are_refused(store, name, make):
    with pytest.raises(stemdb.InvalidArgument, match=f"'{name}' have no time zone.*tz_localize"):
        store.append_columns({"time": TIMES, name: make(TIMES)})
    assert len(store) == 0


def test_a_frame_needs_a_zone(store):
    frame = pd.DataFrame({"time": pd.to_datetime(["2025-07-01 12:00"]), "room": ["hall"]})
    with pytest.raises(stemdb.InvalidArgument, match="tz_localize"):
        store.append_columns(frame)
    store.append_columns(frame, time=frame["time"].dt.tz_localize(store.zone))
    assert store[1]["time"] == datetime(2025, 7, 1, 10, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    "make",
    [
        lambda index: index,
        lambda index: index.array,
        lambda index: index.values,
        pd.Series,
        lambda index: pd.Categorical(index.tz_convert("Asia/Tokyo")),
        lambda index: arrow().array(index),
        lambda index: arrow_series(index),
    ],
)
def test_times_with_a_zone_keep_their_instants(store, make):
    def local(times):
        return make(pd.DatetimeIndex(times, tz="UTC").tz_convert(store.zone))

    ends = np.array(["NaT", TIMES[1]], TIMES.dtype)
    store.append_columns(time=local(TIMES), end=local(ends))
    assert_array_equal(store.columns()["time"], TIMES)
    assert_array_equal(store.columns()["end"], ends)


@pytest.mark.parametrize("make", [pd.Series, arrow_series, lambda days: arrow().array(days)])
def test_a_column_of_dates_is_in_the_zone_of_the_store(store, make):
    store.append_columns(time=make([date(2025, 7, 2)]))
    assert store[1]["time"] == datetime(2025, 7, 1, 22, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("speed", lambda n: pd.Series([n, None], dtype="Int64")),
        ("speed", lambda n: pd.Series([n, None], dtype="UInt64")),
        ("speed", lambda n: pd.Series([n, 1], dtype="Int64")),
        ("speed", lambda n: pd.array([n, None], dtype="Int64")),
        ("speed", lambda n: pd.Index(pd.array([n, None], dtype="Int64"))),
        ("speed", lambda n: pd.Series(pd.Categorical.from_codes([0, -1], [n]))),
        ("speed", lambda n: arrow_series([n, None])),
        ("speed", lambda n: arrow().array([n, None])),
        ("speed", lambda n: arrow().chunked_array([[n], [None]], "int64")),
        ("speed", lambda n: np.array([n, None], object)),
        ("speed", lambda n: np.ma.array([n, 2**53 + 1], mask=[False, True])),
        ("speed", lambda n: [n, None]),
        ("speed", lambda n: [np.int64(n), 0.5]),
        ("speed", lambda n: [Decimal(n), None]),
        ("position", lambda n: [[n, 0.5], None]),
        ("position", lambda n: np.ma.array([[n, 1], [2**53 + 1, 1]], mask=[[0, 0], [1, 1]])),
        ("position", lambda n: pd.DataFrame({"x": [n, 1], "y": [0.5, 1]})),
        ("position", lambda n: pd.DataFrame({"x": [n, None], "y": [1, None]}, dtype="Int64")),
        ("position", lambda n: arrow().array([[n, 1], [None, None]])),
        ("position", lambda n: arrow_series([[n, 1], [None, None]])),
    ],
)
def test_integers_are_exact_or_refused(store, name, make):
    with pytest.raises(stemdb.InvalidArgument, match="round"):
        store.append_columns({"time": TIMES, name: make(2**53 + 1)})
    store.append_columns({"time": TIMES, name: make(2**53 + 2)})
    assert int(store.columns()[name].flat[0]) == 2**53 + 2
    assert len(store) == 2


def test_the_ends_of_the_integers(store):
    for column in (
        np.full(2, 2**63 - 1),
        np.full(2, 2**64 - 1, np.uint64),
        pd.array([-(2**53) - 1, None], "Int64"),
    ):
        with pytest.raises(stemdb.InvalidArgument, match="round"):
            store.append_columns(time=TIMES, speed=column)
    store.append_columns(time=TIMES, speed=pd.Series([1e300, None]))
    assert_array_equal(store.columns()["speed"], [1e300, np.nan])


@pytest.mark.parametrize("missing", MISSING, ids=repr)
def test_missing_values_leave_channels_out(store, missing):
    store.append(dict.fromkeys(VALUES, missing), time=FIRST)
    store.append(time=FIRST, position=[missing] * 2, switches=[missing] * 3, location=[missing] * 2)
    store.append_columns(time=TIMES[:1], position=[[missing, np.nan]])
    store.append_columns({name: [missing, value] for name, value in VALUES.items()}, time=TIMES)
    assert [store[n] for n in range(1, 5)] == [{"_id": n, "time": FIRST} for n in range(1, 5)]
    assert {name: store[5][name] for name in VALUES} == VALUES


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([pd.NaT] * 2),
        pd.Series([pd.NA] * 2),
        pd.Series([None] * 2, dtype="Int64"),
        pd.Series([None] * 2, dtype="string"),
        np.array(["NaT"] * 2, "timedelta64[s]"),
        np.ma.masked_all(2),
        np.ma.masked_all(2, "datetime64[s]"),
    ],
    ids=lambda column: str(column.dtype),
)
def test_an_empty_column_suits_every_channel(store, column):
    store.append_columns(dict.fromkeys(VALUES, column), time=TIMES)
    assert [set(event) for event in store] == [{"_id", "time"}] * 2


def test_a_nullable_frame_by_columns_and_by_rows(store):
    frame = pd.DataFrame(
        {
            "time": pd.DatetimeIndex(TIMES, tz="UTC"),
            "end": pd.DatetimeIndex([None, TIMES[1]], tz="UTC"),
            "room": pd.array([None, "hall"], "string"),
            "speed": pd.array([None, 3], "Int64"),
        }
    )
    store.append_columns(frame)
    store.extend(row for _, row in frame.iterrows())
    for first in (1, 3):
        assert store[first] == {"_id": first, "time": FIRST}
        assert (store[first + 1]["room"], store[first + 1]["speed"]) == ("hall", 3)


def test_a_frame_of_events_holds_vectors(store):
    store.append(VALUES, time=FIRST)
    assert pd.DataFrame(store.events())["meaning"][0] == VALUES["meaning"]


def test_masked_rows(store):
    rows = np.ma.array([[1, 2], [3, 4], [5, 6]], mask=[[1, 1], [0, 0], [0, 1]])
    store.extend({"position": row} for row in rows[:2])
    assert [store[n].get("position") for n in (1, 2)] == [None, [3, 4]]
    for partial in (rows[2], [pd.NA, 1], [pd.NA], []):
        with pytest.raises((TypeError, stemdb.InvalidArgument), match="position"):
            store.append(position=partial)


@pytest.mark.parametrize("missing", MISSING[1:], ids=repr)
def test_a_missing_time_is_refused(store, missing):
    with pytest.raises(stemdb.InvalidArgument, match="is not a time"):
        store.append(time=missing, room="hall")
    with pytest.raises(stemdb.InvalidArgument, match="row 1 has no time"):
        store.append_columns(time=[FIRST, missing])
    assert len(store) == 0
