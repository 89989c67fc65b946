import re
from datetime import datetime, timezone

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import stemdb

TIMES = np.datetime64("2025-03-14T12:00") + np.arange(3)


def test_columns_round_trip_with_missing_values(store, tmp_path):
    store.add_field(stemdb.Field("place", ["position"]))
    ids = store.append_columns(
        time=TIMES,
        end=[None, datetime(2026, 1, 1, tzinfo=timezone.utc), None],
        room=np.array(["hall", "study", "hall"]),
        objects=[["keys", "mug"], None, []],
        speed=np.ma.array([1, 2, 3], mask=[False, True, False]),
        position=np.array([[1, np.nan, 50], [2, np.nan, 60]]).T,
        switches=np.eye(3, dtype=bool),
        note=[float("nan"), "", None],
        location=[None, (1, 2), None],
    )
    assert ids == range(1, 4)
    assert store[2] == {
        "_id": 2,
        "time": datetime(2025, 3, 14, 12, 1, tzinfo=timezone.utc),
        "end": datetime(2026, 1, 1, tzinfo=timezone.utc),
        "room": "study",
        "switches": [False, True, False],
        "note": "",
        "location": (1, 2),
    }

    columns = store.columns()
    assert_array_equal(columns["time"], TIMES)
    assert_array_equal(columns["speed"], [1, np.nan, 3])
    assert_array_equal(columns["position"], [[1, 2], [np.nan, np.nan], [50, 60]])
    assert_array_equal(columns["place"], [0, -1, 1])
    assert list(columns["objects"]) == [["keys", "mug"], None, []]

    copy = stemdb.Store(tmp_path / "copy.stem", store.schema)
    copy.append_columns(columns)
    assert list(copy) == list(store)


def test_batches_and_empty_selections(store):
    assert store.columns()["position"].shape == (0, 2)
    assert len(store.append_columns(store.columns())) == 0
    store.append_columns(time=TIMES[0] + np.arange(70_000), speed=np.arange(70_000))
    assert [len(batch["_id"]) for batch in store.batches(rows=30_000)] == [30_000, 30_000, 10_000]
    assert_array_equal(store.columns()["speed"], np.arange(70_000))
    assert_array_equal(store.columns(where={"speed": "5..6"})["_id"], [6, 7])
    assert list(store.columns(channels="speed")) == ["_id", "time", "end", "speed"]
    assert list(next(store.batches(channels=[]))) == ["_id", "time", "end"]
    assert list(next(store.events(channels=[]))) == ["_id", "time"]
    hits = store.recall(speed=5, k=2)
    assert store.recall_ids(speed=5, k=2) == [hit.event["_id"] for hit in hits]


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ({"speed": [1, 2]}, ValueError, "'speed' has 2 rows, but 'time' has 3"),
        ({"room": "abc"}, TypeError, "one value per row"),
        ({"room": np.arange(3)}, TypeError, "'room' takes a str"),
        ({"speed": np.array(["1", "2", "3"])}, TypeError, "'speed' takes a number"),
        ({"speed": TIMES}, TypeError, "cannot hold datetime64"),
        ({"speed": np.full(3, 2**53 + 1)}, ValueError, "would round"),
        ({"position": np.zeros((3, 3))}, ValueError, "takes 2 per row, not 3"),
        ({"position": np.zeros((3, 0))}, ValueError, "takes 2 per row, not 0"),
        ({"position": [[1], [2, 3, 4], [5, 6]]}, ValueError, "takes 2 per row, not 1"),
        ({"position": np.array([[1, 2], [3, np.nan], [5, 6]])}, ValueError, "index 1"),
        ({"time": np.arange(3)}, TypeError, "'time' takes a datetime"),
        ({"time": np.array(["2025", "NaT"], "datetime64[Y]")}, ValueError, "row 1 has no time"),
    ],
)
def test_bad_columns(store, columns, error, message):
    with pytest.raises(error, match=re.escape(message)):
        store.append_columns({"time": TIMES, **columns})
    assert len(store) == 0
