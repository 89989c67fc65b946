import os

import pytest

import stemdb
import stemdb.spark
from stemdb import Cue


def test_tasks_run_in_two_worker_processes(spark):
    def worker(_):
        import time

        time.sleep(2)
        return os.getppid()

    assert len(set(spark.sparkContext.parallelize(range(4), 4).map(worker).collect())) == 2


@pytest.mark.parametrize(
    "cue",
    [
        Cue(speed=7, position=[60, 10], room="barn"),
        Cue(note="the goats and the pump", where={"room": ["hall", "yard"]}, k=40),
        Cue(room="hall", time="2024-05-04 12:00", weight={"time": 0}, k=25, skip=10),
        Cue(objects=["cup", "key"], unless={"time": "2024-05-08.."}, k=30),
        Cue(meaning=[1, 0, 0], location=(50.5, 14.5), distinct="room", channels=["speed"], skip=1),
        Cue(room="nowhere"),
    ],
    ids=repr,
)
def test_recall_is_that_of_one_store(spark, fleet, cue):
    folder, merged, origins = fleet
    hits, expected = stemdb.spark.recall(spark, folder, cue), merged.recall(cue)
    assert [(hit.store, hit.event["_id"]) for hit in hits] == [
        origins[hit.event["_id"]] for hit in expected
    ]
    for hit, other in zip(hits, expected, strict=True):
        assert (hit.score, hit.matches) == (other.score, other.matches)
        assert hit.event | {"_id": 0} == other.event | {"_id": 0}


def test_each_stores_best_and_latest(spark, fleet):
    for options in ({"distinct": "_store"}, {"latest": "_store"}):
        hits = stemdb.spark.recall(spark, fleet[0], time="2024-05-04", **options)
        assert hits == stemdb.Fleet(fleet[0]).recall(time="2024-05-04", **options)
        assert len({hit.store for hit in hits}) == len(hits) == 4


def test_a_relative_time_is_the_same_for_every_task(spark, fleet):
    hits = stemdb.spark.recall(spark, fleet[0], time="now", k=1000)
    assert len({hit.event.get("end", hit.event["time"]) + hit.gap for hit in hits}) == 1


def test_refusals_come_as_they_are(spark, fleet, tmp_path):
    with pytest.raises(stemdb.InvalidArgument, match="apart"):
        stemdb.spark.recall(spark, fleet[0], room="hall", apart="1h")
    (tmp_path / "notes.stem").write_text("no store")
    with pytest.raises(stemdb.NotAStore, match=r"notes\.stem"):
        stemdb.spark.recall(spark, tmp_path, room="hall")
