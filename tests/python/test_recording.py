import os
import subprocess
import sys
import threading
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest

import stemdb
from stemdb import Around, Between, Channel, Field, Recorder, Schema, Store


def test_a_recorder_answers_before_it_commits(store):
    with Recorder(store, interval="1d") as recorder:
        recorder.append(room="hall", speed=1)
        store.add_channel(Channel("mood"))
        recorder.append({"mood": "calm"}, room="study")
        recorder.append_columns(time=["2020-01-01"], room=["hall"])
        assert recorder.recall(room="study")[0].event["mood"] == "calm"
        assert [group.events for group in recorder.count(by="room")] == [2, 1]
        assert [event["_id"] for event in recorder] == [3, 1, 2]
        assert (len(store), recorder.status().pending) == (0, 3)
        recorder.flush()
        assert (len(store), recorder.status().committed) == (3, 3)
        recorder.append(room="attic")
    assert len(store) == 4
    recorder.close()
    with pytest.raises(stemdb.InvalidArgument, match="recorder is closed"):
        recorder.append(room="hall")


def test_refusals(store):
    with Recorder(store, buffer=1, wait=0, interval=timedelta(days=1)) as recorder:
        with pytest.raises(stemdb.NotFound, match="did you mean 'room'"):
            recorder.append(rom="hall")
        with store.write():
            recorder.append(room="hall")
            with pytest.raises(stemdb.Busy, match="is full"):
                recorder.append(room="hall")
    assert len(store) == 1
    with pytest.raises(stemdb.InvalidArgument, match="not a size"):
        Recorder(store, max_size="plenty")
    with pytest.raises(TypeError, match="takes a Store"):
        Recorder("robot.stem")


def test_a_recorder_commits_when_python_exits_but_not_in_a_child(tmp_path):
    program = """
import os, sys, stemdb
recorder = stemdb.Recorder(stemdb.Store(sys.argv[1], stemdb.Schema()), interval="1d")
recorder.append()
if os.fork():
    os.wait()
"""
    command = [sys.executable, "-W", "ignore", "-c", program, tmp_path / "s.stem"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    assert len(Store(tmp_path / "s.stem")) == 1


def test_python_exits_cleanly_while_a_daemon_thread_asks():
    program = """
import threading, stemdb
store = stemdb.Store.in_memory()
store.append_columns(time=["2020-01-01"] * 200_000)
asked = threading.Event()
def ask():
    while True:
        store.count(per="day")
        asked.set()
for _ in range(4):
    threading.Thread(target=ask, daemon=True).start()
asked.wait()
"""
    for _ in range(3):
        subprocess.run([sys.executable, "-c", program], check=True)


def test_following_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    rows = "time,lux\n2020-01-01,1\n,2\n"
    writer = threading.Thread(target=pipe.write_text, args=[rows])
    writer.start()
    assert stemdb.import_files(tmp_path / "s.stem", pipe, follow=True, max_age="1d").events == 2
    writer.join()
    (event,) = Store(tmp_path / "s.stem")
    assert event["lux"] == 2
    assert datetime.now(timezone.utc) - event["time"] < timedelta(hours=1)
    with pytest.raises(stemdb.InvalidArgument, match="follow=True"):
        stemdb.import_files(tmp_path / "s.stem", pipe, max_age="1d")


def test_a_store_in_memory_can_be_saved(tmp_path):
    store = Store.in_memory(Schema([Channel("room")]))
    store.append(room="hall")
    assert stemdb.backup(store, tmp_path / "saved.stem").events == 1
    assert list(Store(tmp_path / "saved.stem")) == list(store)


def test_simulated_times_are_seconds_everywhere(store):
    channels = [Channel("act"), Channel("n", "number")]
    game = Store.in_memory(Schema(channels, [Field("phase", ["time"])], zone="simulated"))
    game.append(time=0.5, end=timedelta(minutes=1), act="eat")
    game.append_columns(time=np.array([90, 86400]), act=["walk", "eat"])

    assert (game[1]["time"], game[1]["end"]) == (0.5, 60.0)
    assert game.info().span == Between(0.5, 86400.0)
    assert [event["time"] for event in game.between(61, "1d")] == [90.0, 86400.0]
    assert game.recall(where={"time": Around(85, 5)})[0].event["time"] == 90.0
    assert game.recall(game.like(2, only=["time_of_day"]))[0].event["_id"] == 2
    assert [group.period for group in game.count(per="day")] == [0.0, 86400.0]
    assert game.recall_sequence([{"act": "eat"}, {"act": "walk"}])[0].time == 0.5
    assert next(iter(game.nodes("phase"))).extents["time"] == Between(0.5, 90.0)
    assert game.delete(during=Between(80, None), preview=True).span == Between(90.0, 86400.0)
    np.testing.assert_equal(game.columns()["end"], [60, np.nan, np.nan])
    assert game.episodes.learn(stemdb.Layout("act")).span.start == 0.5

    store.append(room="hall")
    assert isinstance(store[1]["time"], datetime)
    with pytest.raises(TypeError, match="simulated"):
        store.append(time=5)
    with pytest.raises(TypeError, match="seconds from zero"):
        game.append(time=datetime.now(timezone.utc))
    with pytest.raises(stemdb.InvalidArgument, match="not datetime64"):
        game.append_columns(time=np.array(["2020-01-01"], "datetime64[s]"))
    with pytest.raises(stemdb.InvalidArgument, match="needs a 'time'"):
        game.append(act="eat")
