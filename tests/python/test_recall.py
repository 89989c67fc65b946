import re
import threading
from datetime import date, datetime, time, timedelta, timezone

import pytest

import stemdb
from stemdb import ANY, Around, Between, Cue, Not

NOON = datetime(2025, 3, 14, 12, tzinfo=timezone.utc)


@pytest.fixture
def full(store):
    store.append(
        time=NOON,
        room="hall",
        objects=["keys", "mug"],
        speed=5,
        position=[10, 20],
        switches=[1, 0, 1],
        location=(0, 0),
        meaning=[1, 0, 0],
    )
    return store


@pytest.mark.parametrize(
    ("terms", "score"),
    [
        ({"room": "hall"}, 1),
        ({"room": "*"}, 0),
        ({"room": ["study", "hall"]}, 1),
        ({"room": Not("hall")}, 0),
        ({"objects": {"keys", Not("mug"), Not("hat"), "mug"}}, 0.75),
        ({"speed": 7}, 0.8),
        ({"speed": Between(6, None)}, 0.9),
        ({"speed": Around(8, 2)}, 0.9),
        ({"speed": "..4"}, 0.9),
        ({"speed": ANY, "note": ANY}, 0.5),
        ({"position": (20, 50)}, 0.8),
        ({"position": (None, Between(30, 40))}, 0.9),
        ({"position": Around((20, 50), 10)}, 0.9),
        ({"switches": [True, True, None]}, 0.5),
        ({"meaning": [3, 4, 0]}, 0.6),
        ({"location": (0, 0)}, 1),
        ({"location": Around((0, 1), "120km")}, 1),
        ({"location": Around((0, 1), 120_000)}, 1),
        ({"time": NOON + timedelta(days=1)}, 0.5),
        ({"time": date(2025, 3, 14)}, 1),
        ({"time": "2025-03"}, 1),
        ({"time": Between(NOON + timedelta(days=3), None)}, 0.25),
        ({"time": Around(NOON + timedelta(days=3), timedelta(days=2))}, 0.5),
        ({"time_of_day": time(16)}, 0.75),
        ({"time_of_day": Between(time(22), "10:00")}, 0.75),
        ({"time_of_day": "12:00..14:00"}, 1),
    ],
)
def test_each_form_of_term(full, terms, score):
    assert [hit.score for hit in full.recall(**terms)] == pytest.approx([score] if score else [])


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"rooom": "hall"}, stemdb.NotFound, "room"),
        ({"room": None}, TypeError, "'room' takes a value to match"),
        ({"room": 3}, TypeError, "'room' takes a str"),
        ({"room": []}, ValueError, "room"),
        ({"note": ["x"]}, TypeError, "'note' takes a str"),
        ({"position": 3}, TypeError, "a sequence of numbers"),
        ({"speed": Between(2, 1)}, ValueError, "speed"),
        ({"room": "hall", "k": -1}, ValueError, "'k' is negative"),
        ({"where": "hall"}, TypeError, "'where' takes a dict"),
    ],
)
def test_bad_cues(full, keywords, error, message):
    with pytest.raises(error, match=re.escape(message)):
        full.recall(**keywords)


def test_options(store):
    store.extend(
        {"time": NOON + timedelta(minutes=i), "speed": i, "room": "ab"[i % 2]} for i in range(6)
    )

    def speeds(**options):
        return [hit.event["speed"] for hit in store.recall(speed=0, **options)]

    assert speeds(k=2, skip=1) == [1, 2]
    assert speeds(where={"room": "b"}) == [1, 3, 5]
    assert speeds(min_score=0.75) == speeds(vigilance={"speed": 0.75}) == [0, 1, 2]
    assert speeds(scale={"speed": 2}) == speeds(distinct="room") == [0, 1]
    assert speeds(apart="150s") == speeds(apart=timedelta(seconds=150)) == [0, 3]
    assert speeds(room="b", weight={"speed": 100}, k=1) == [0]

    cue = Cue(speed=0, k=2)
    assert store.recall_each([cue, {"room": "a"}]) == [store.recall(cue), store.recall(room="a")]
    assert len(store.recall(cue, k=3)) == 3
    assert store.explain(6, cue).verdict == "outranked"
    assert store.explain(1, cue).hit.matches == [stemdb.Match("speed", 1, 1, 0, True)]


def test_a_channel_with_the_name_of_an_option(store):
    store.add_channel(stemdb.Channel("k", "number", scale=10))
    store.append(k=3, room="hall")
    with pytest.raises(ValueError, match="both a channel and an option"):
        store.recall(k=3, room="hall")
    assert store.recall({"k": 4}, k=1)[0].score == 0.9


def test_a_waiting_writer_lets_other_threads_run(store):
    # If it held the GIL while it waited, this would never end.
    other = threading.Thread(target=store.append, kwargs={"room": "second"})
    with store.write() as writer:
        writer.append(room="first")
        other.start()
        other.join(0.2)
        assert other.is_alive()
    other.join()
    assert [store[1]["room"], store[2]["room"]] == ["first", "second"]


def test_threads_share_a_writer(store):
    with store.write() as writer:
        threads = [
            threading.Thread(target=lambda: [writer.append(speed=i) for i in range(500)])
            for _ in range(4)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert sorted(store.columns()["speed"]) == sorted([*range(500)] * 4)


def test_the_scale_in_force_is_shown_and_can_be_freed(store):
    store.extend({"speed": speed} for speed in (0, 40))
    assert store.recall(speed=500) == []
    with store.write() as writer:
        writer.set_scale("speed", "auto")
    hits = store.recall(speed=500)
    assert [hit.event["speed"] for hit in hits] == [40, 0]
    (speed,) = (channel for channel in store.info().channels if channel.name == "speed")
    for shown in (speed, hits[0].matches[0]):
        assert (shown.scale, shown.auto_scale) == ([40], True)
