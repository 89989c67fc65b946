import re
from datetime import date, datetime, timedelta, timezone
from importlib import metadata
from typing import get_args

import numpy as np
import pytest

import stemdb

UTC = timezone.utc
NOON = datetime(2025, 3, 14, 12, tzinfo=UTC)


def test_the_annotation_of_kinds_lists_those_of_the_library(store):
    with pytest.raises(stemdb.InvalidArgument) as refusal:
        store.add_channel(stemdb.Channel("smell", "scent"))
    assert str(refusal.value).endswith(f"is none of {list(get_args(stemdb.schema.Kind))}")


def test_every_kind_reads_back_as_given(store):
    event = {
        "time": NOON + timedelta(microseconds=1),
        "end": NOON + timedelta(hours=1),
        "room": "kuchyň\0",
        "objects": ["mug", "keys"],
        "speed": 0.1,
        "position": [1e300, -2.5],
        "switches": [True, False, True],
        "note": "",
        "location": (50.08, 14.43),
        "meaning": [0.5, 0.25, 1.0],
    }
    assert store.append(event).id == 1
    assert store[1] == {"_id": 1, **event}
    assert store[store.append(store[1]).id] == {"_id": 2, **event}


def test_numpy_values_sets_and_none(store):
    store.append(
        time=np.datetime64("2025-03-14T12:00"),
        room=np.str_("hall"),
        objects={"b", "c", "a"},
        speed=np.float32(1.5),
        position=np.array([1, 2]),
        switches=np.array([True, False, True]),
        note=None,
    )
    assert store[1] == {
        "_id": 1,
        "time": NOON,
        "room": "hall",
        "objects": ["a", "b", "c"],
        "speed": 1.5,
        "position": [1, 2],
        "switches": [True, False, True],
    }
    assert store[store.append(objects="keys").id]["objects"] == ["keys"]


def test_times(store):
    for given, expected in [
        ("2025-03-14 13:00", NOON),
        (datetime(2025, 3, 14, 13, tzinfo=store.zone), NOON),
        (date(2025, 3, 14), NOON - timedelta(hours=13)),
        (
            datetime(2025, 10, 26, 2, 30, fold=1, tzinfo=store.zone),
            datetime(2025, 10, 26, 1, 30, tzinfo=UTC),
        ),
        (datetime.min.replace(tzinfo=UTC),) * 2,
        (datetime.max.replace(tzinfo=UTC),) * 2,
        (datetime(1969, 12, 31, 23, 59, 59, 999999, tzinfo=UTC),) * 2,
    ]:
        assert store[store.append(time=given).id]["time"] == expected

    before = datetime.now(UTC) - timedelta(microseconds=1)
    assert before <= store[store.append(room="hall").id]["time"] <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("event", "error", "message"),
    [
        ({"time": datetime(2025, 1, 1)}, stemdb.InvalidArgument, "no time zone"),
        ({"time": 1700000000}, TypeError, "'time' takes a datetime"),
        ({"time": None}, TypeError, "not NoneType"),
        ({"time": np.datetime64("NaT", "s")}, ValueError, "NaT is not a time"),
        ({"rom": "hall"}, stemdb.NotFound, "room"),
        ({"room": 7}, TypeError, "'room' takes a str, not int"),
        ({"room": "\ud800"}, UnicodeEncodeError, "surrogates"),
        ({"objects": b"keys"}, TypeError, "'objects' takes labels"),
        ({"speed": "3"}, TypeError, "'speed' takes a number, not str"),
        ({"speed": float("nan")}, ValueError, "speed"),
        ({"speed": 2**53 + 1}, ValueError, "would round"),
        ({"position": {1, 2}}, TypeError, "not set"),
        ({"position": [1, 2, 3]}, ValueError, "position"),
        ({"position": np.zeros((2, 1))}, TypeError, "'position' takes a number"),
        ({"switches": [0, 1, 2]}, ValueError, "0 or 1"),
        ({"location": [1]}, ValueError, "a latitude and a longitude"),
    ],
)
def test_bad_events_are_refused_and_nothing_is_written(store, event, error, message):
    with pytest.raises(error, match=re.escape(message)):
        store.extend([{"room": "hall"}, event])
    assert len(store) == 0


def test_a_write_is_all_or_nothing(store):
    with pytest.raises(ZeroDivisionError), store.write() as writer:
        writer.append(room="hall")
        raise ZeroDivisionError
    assert len(store) == 0

    with store.write() as writer:
        assert len(writer.extend({"room": "hall"} for _ in range(3))) == 3
        writer.set_property("offset", "3")
        assert len(store) == 0
        with pytest.raises(stemdb.Busy):
            store.append(room="hall")
    assert (len(store), store.properties()) == (3, {"offset": "3"})
    with pytest.raises(ValueError, match="writer is closed"):
        writer.append(room="hall")
    assert store.extend([]) == range(0)


def test_iteration(store):
    ids = store.extend({"time": NOON + timedelta(hours=i), "room": "ab"[i % 2]} for i in range(300))
    assert [event["_id"] for event in store] == list(ids)
    assert [event["_id"] for event in reversed(store)] == list(reversed(ids))

    def found(events):
        return [event["_id"] for event in events]

    assert found(store.between(NOON, NOON + timedelta(hours=2), reverse=True)) == [3, 2, 1]
    assert found(store.events(date(2025, 3, 14), where={"room": "b"})) == [2, 4, 6, 8, 10]
    assert found(store.between(None, "2025-03-14")) == list(range(1, 12))
    assert found(store.around(5, before=1, after=2)) == [4, 5, 6, 7]
    assert (1 in store, 301 in store, store.get(-1)) == (True, False, None)
    with pytest.raises(LookupError):
        store[301]


def test_snapshots_and_closing(store, tmp_path):
    store.append(room="hall")
    with store.snapshot() as snapshot:
        store.append(room="hall")
        events = iter(store)
        store.close()
        assert (len(snapshot), len(list(events))) == (1, 2)
        with pytest.raises(stemdb.Busy):
            stemdb.destroy(tmp_path / "test.stem")
    with pytest.raises(ValueError, match="store is closed"):
        len(store)
    stemdb.destroy(tmp_path / "test.stem")
    assert list(tmp_path.iterdir()) == []


def test_opening(store, tmp_path):
    with pytest.raises(stemdb.NotFound):
        stemdb.Store(tmp_path / "absent\udcff.stem")
    (tmp_path / "other").write_text("text" * 5000)
    with pytest.raises(stemdb.NotAStore):
        stemdb.Store(tmp_path / "other")
    with pytest.raises(stemdb.ReadOnly):
        stemdb.Store(tmp_path / "test.stem", read_only=True).append(room="hall")
    with pytest.raises(ValueError, match="'word' is none of"):
        store.add_channel(stemdb.Channel("mood", "word"))
    with pytest.raises(TypeError, match=r"expected a stemdb\.Channel, not str"):
        stemdb.Store(tmp_path / "new.stem", stemdb.Schema(["mood"]))

    assert store.schema.channels[2] == stemdb.Channel("speed", "number", scale=10)
    assert stemdb.Store(tmp_path / "copy.stem", store.schema).schema == store.schema
    assert store.info().span is None


def test_the_package_has_the_version_of_the_library():
    try:
        assert metadata.version("stemdb") == stemdb.__version__
    except metadata.PackageNotFoundError:
        pytest.skip("the package is not installed")


def test_an_id_from_a_column_finds_its_event(store):
    store.append(time=NOON, room="hall")
    event_id = store.columns()["_id"][0]
    assert event_id in store
    assert event_id + 1 not in store
    assert store[event_id]["room"] == "hall"
    with pytest.raises(TypeError, match="integer"):
        store["room"]


@pytest.mark.parametrize(
    "call",
    [
        lambda store: store.append([]),
        lambda store: store.append([{"room": "hall"}]),
        lambda store: store.extend({"room": "hall"}),
        lambda store: store.extend([{"room": "hall"}, None]),
        lambda store: store.append_columns([NOON]),
        lambda store: store.recall("hall"),
    ],
)
def test_what_should_be_a_dict_is_refused_as_such(store, call):
    with pytest.raises(TypeError, match="must be a dict by channel"):
        call(store)
    assert len(store) == 0


def test_a_store_shows_its_path(store, tmp_path):
    assert repr(store) == f"Store('{tmp_path}/test.stem')"


def test_empty_handles_are_true(store):
    store.add_field(stemdb.Field("place", ["room"]))
    for handle in (store, store.snapshot(), store.nodes("place"), store.episodes.mems()):
        assert (len(handle), bool(handle)) == (0, True)
