"""Sequences, examples, counts, and the terms that go with them."""

import math
from datetime import datetime, timedelta, timezone

import pytest

import stemdb
from stemdb import Around, Between, Channel, Cue, Field, Not

HOUR = timedelta(hours=1)
FRIDAY = datetime(2025, 2, 28, 23, tzinfo=timezone.utc) - 24 * HOUR


@pytest.fixture
def days(store):
    store.add_field(Field("spot", ["room"]))
    store.extend(
        {
            "time": FRIDAY + (24 * day + hour) * HOUR,
            "end": FRIDAY + (24 * day + hour + length) * HOUR,
            "room": room,
            "objects": ["ann"],
            "speed": hour if room != "bed" else None,
        }
        for day, noon in enumerate(["study", "garden", "study"])
        for hour, length, room in [(7, 1, "bath"), (12, 2, noon), (22, 9, "bed")]
    )
    return store


def ids(events):
    return [event["_id"] for event in events]


def steps_of(hit):
    return [step and step.event["_id"] for step in hit.steps]


def test_sequences(days):
    steps = [{"room": "bath"}, Cue(room="garden")]
    hits = days.recall_sequence(steps, by="objects", gap="5h", next=1, k=2)
    assert [(hit.score, hit.label, steps_of(hit)) for hit in hits] == [
        (1, "ann", [4, 5]),
        (0.5, "ann", [7, None]),
    ]
    assert (hits[0].end - hits[0].time, ids(hits[0].next)) == (7 * HOUR, [6])
    assert days.recall_sequence([{"room": "bed"}], by="spot")[0].label == 2
    assert days.recall_sequence(steps, unless={"room": "garden"})[0].score == 0.5
    with pytest.raises(TypeError, match="each step"):
        days.recall_sequence(["bath"])


def test_examples(days):
    alike = days.recall_sequence(like_span="2025-03-02", by="objects", actor="ann", only="room")
    assert [steps_of(hit) for hit in alike] == [[1, 2, 3], [4, 5, 6]]
    assert days.recall_ids(days.like(2, without="time"), k=2) == [8, 2]
    near = days.like(2, only=["speed"], within="8h")
    assert days.recall_ids(near, where={"time": "2025-02-28"}) == [2, 1]
    assert days.recall_ids(days.like(2, only=["spot", "time_of_day"]), k=3) == [8, 2, 5]


def test_counts(days):
    nights = days.count(where={"room": "bed"}, per="day", of="_duration")
    assert [(group.events, group.covered / HOUR) for group in nights] == [
        (1, 2),
        (1, 9),
        (1, 9),
        (0, 7),
    ]
    assert (nights[0].period, nights[0].of["_duration"].mean) == (FRIDAY, 9 * 3600)
    (top,) = days.count(by=["spot", "room"], unless={"room": "bath"}, of="speed", k=1)
    assert (top.labels, top.events, top.of) == ({"spot": 2, "room": "bed"}, 3, {"speed": None})


def test_unless_keeps_what_lacks_the_channel(days):
    assert ids(days.events(unless={"speed": Between(7, 12)})) == [3, 6, 9]
    assert ids(days.between(None, None, unless={"speed": stemdb.ANY, "_id": 3})) == [6, 9]
    assert ids(days.around(5, before=1, after=1, unless={"room": "bath"})) == [3, 5, 6]
    assert days.recall_ids(Cue(unless={"room": "bed"}), unless={"room": "bath"}) == [8, 5, 2]
    assert [node.id for node in days.nodes("spot").where({}, unless={"room": "bed"})] == [0, 1, 3]
    assert days.delete(unless={"room": "bed"}).events == 6
    with pytest.raises(stemdb.InvalidArgument, match="empty"):
        days.delete(unless={})


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"_weekday": "sun..mon"}, [6, 7, 8, 9]),
        ({"_weekday": Between("mon", "fri")}, [1, 2, 3, 9]),
        ({"_weekday": [Not("sat"), Not("sun")]}, [1, 2]),
        ({"_duration": Between(3 * HOUR, None)}, [3, 6, 9]),
        ({"_duration": Around("2h", "1m")}, [2, 5, 8]),
        ({"_duration": "..1h"}, [1, 4, 7]),
        ({"_id": Between(None, 2)}, [1, 2]),
        ({"time_of_day": "03:00"}, [3, 6, 9]),
    ],
)
def test_built_in_terms(days, where, expected):
    assert ids(days.events(where=where)) == expected


def test_angles_and_rotations(tmp_path):
    schema = stemdb.Schema([Channel("yaw", "number"), Channel.rotation("pose")])
    with stemdb.Store(tmp_path / "robot.stem", schema) as store:
        store.extend([{"yaw": -3.13, "pose": (0, 0, 0, -2)}, {"yaw": 2, "pose": (0, 0, 1, 1)}])
        with store.write() as writer:
            writer.set_period("yaw", "radians")
        assert store.schema.channels[0].period == (math.tau,)
        assert store.recall_ids(yaw=3.13) == [1, 2]
        assert ids(store.events(where={"yaw": Between(3, -3)})) == [1]
        assert [hit.score for hit in store.recall(pose=(0, 0, 0, 1))] == pytest.approx([1, 0.5])
        assert stemdb.parse_schema(stemdb.format_schema(store.schema)) == store.schema
