"""A cluster with two workers, and a read-only folder of stores beside one of all their events."""

import os
import random
from datetime import datetime, timedelta, timezone

import pytest
from pyspark.sql import SparkSession

import stemdb
import stemdb.spark
from stemdb import Channel

START = datetime(2024, 5, 1, tzinfo=timezone.utc)
WORDS = [
    "gate",
    "open",
    "goats",
    "fed",
    "fence",
    "mended",
    "water",
    "low",
    "pump",
    "noisy",
    "hay",
    "wet",
]
CHANNELS = [
    Channel("room"),
    Channel("objects", "set"),
    Channel("speed", "number"),
    Channel("position", "vector", 2),
    Channel("switches", "bits", 3),
    Channel("note", "text"),
    Channel("location", "geo"),
    Channel.embedding("meaning", 3),
]


@pytest.fixture(scope="session")
def spark():
    builder = SparkSession.builder.master("local-cluster[2,1,1024]")
    for key, value in {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.task.maxFailures": "1",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.sql.python.filterPushdown.enabled": "true",
        "spark.executorEnv.PYTHONPATH": os.environ["PYTHONPATH"],
    }.items():
        builder = builder.config(key, value)
    with builder.getOrCreate() as session:
        stemdb.spark.register(session)
        yield session


def random_event(chance, store):
    """Later stores have faster events and fewer words, so their own scales and weights differ."""
    time = START + timedelta(hours=chance.randrange(240))
    event = {
        "room": chance.choice(["hall", "barn", "yard", f"own{store}"]),
        "objects": chance.sample(["cup", "key", "rake"], chance.randrange(3)),
        "speed": round(chance.random() * 10**store, 1),
        "position": [chance.randrange(50 * (store + 1)), chance.randrange(50)],
        "switches": [chance.random() < 0.5 for _ in range(3)],
        "note": " ".join(chance.sample(WORDS[2 * store :], 3)),
        "location": (50 + chance.random(), 14 + chance.random()),
        "meaning": [chance.random() for _ in range(3)],
        "end": time + timedelta(hours=chance.randrange(100)),
    }
    return {name: value for name, value in event.items() if chance.random() < 0.8} | {"time": time}


@pytest.fixture(scope="session")
def fleet(tmp_path_factory):
    """The folder, the merged store, and the store and id of each of the latter's events."""
    folder, elsewhere = tmp_path_factory.mktemp("fleet"), tmp_path_factory.mktemp("elsewhere")
    merged = stemdb.Store.in_memory(stemdb.Schema(CHANNELS, zone="Europe/Prague"))
    chance, origins = random.Random(1), {}
    for index, count in enumerate([300, 40, 0, 120, 200]):
        channels = CHANNELS if index == 0 else chance.sample(CHANNELS, len(CHANNELS) - 1)
        names = {"time", "end", *(channel.name for channel in channels)}
        name = f"robot{index}.stem"
        path = (elsewhere if index % 2 else folder) / name
        with stemdb.Store(path, stemdb.Schema(channels, zone="Europe/Prague")) as store:
            for _ in range(count):
                event = {k: v for k, v in random_event(chance, index).items() if k in names}
                origins[merged.append(event).id] = (name, store.append(event).id)
        if index % 2:
            stemdb.backup(path, folder / name)
    for file in folder.iterdir():
        file.chmod(0o444)
    folder.chmod(0o555)
    with pytest.raises(PermissionError):
        (folder / "robot0.stem").open("a")
    yield str(folder), merged, origins
    folder.chmod(0o700)
