import json
from datetime import datetime, timedelta, timezone

import pyarrow as pa
import pytest

import stemdb


def load(spark, folder, **options):
    return spark.read.format("stemdb").options(**options).load(str(folder))


def origins_in(frame):
    return sorted(tuple(row) for row in frame.select("_store", "_id").collect())


def test_every_event_comes_once_and_whole(spark, fleet):
    folder, merged, origins = fleet
    frame = load(spark, folder, partition_events=100)
    assert frame.rdd.getNumPartitions() == 3 + 1 + 2 + 2
    rows = frame.toArrow().to_pylist()
    expected = pa.table(merged).to_pylist()
    for row in expected:
        row["_store"], row["_id"] = origins[row["_id"]]
    by_origin = {"key": lambda row: (row["_store"], row["_id"])}
    assert sorted(rows, **by_origin) == sorted(expected, **by_origin)


def test_sql_counts_as_one_store_does(spark, fleet):
    folder, merged, _ = fleet
    load(spark, folder, channels="room").createOrReplaceTempView("events")
    counts = spark.sql("select room, count(*) from events group by room").collect()
    assert dict(counts) == {group.labels["room"]: group.events for group in merged.count(by="room")}


@pytest.mark.parametrize(
    ("where", "partitions"),
    [
        ({"time": "2024-05-09..2024-05-09", "speed": "1.."}, range(1, 8)),
        ({"room": "own3"}, range(1, 3)),
        ({"note": "goats"}, range(1, 6)),
        ({"time": "2030"}, [1]),
    ],
)
def test_where_is_answered_in_the_stores(spark, fleet, where, partitions):
    folder, merged, origins = fleet
    frame = load(spark, folder, where=json.dumps(where), partition_events=100)
    assert origins_in(frame) == sorted(origins[e["_id"]] for e in merged.events(where=where))
    assert frame.rdd.getNumPartitions() in partitions


def test_a_frame_may_be_used_again(spark, fleet):
    folder, merged, _ = fleet
    frame = load(spark, folder)
    in_hall = merged.count(where={"room": "hall"})[0].events
    assert frame.filter("room = 'hall'").count() == in_hall
    assert frame.count() == len(merged)
    assert frame.filter("room = 'hall'").union(frame).count() == in_hall + len(merged)


def test_sparks_own_filters_are_pushed_on_request(spark, fleet):
    folder, merged, origins = fleet
    low, high = (datetime(2024, 5, day, tzinfo=timezone.utc) for day in (2, 3))
    frame = load(spark, folder, push_filters="true", partition_events=100)
    frame = frame.filter((frame.time > low) & (frame.time <= high)).filter(
        "room in ('hall', 'barn') and _store in ('robot0.stem', 'robot3.stem') and speed > 0.5"
    )
    expected = [
        origins[event["_id"]]
        for event in merged.events(where={"room": ["hall", "barn"]})
        if low < event["time"] <= high and event.get("speed", 0) > 0.5
    ]
    expected = sorted(each for each in expected if each[0] in ("robot0.stem", "robot3.stem"))
    assert origins_in(frame) == expected != []
    assert frame.rdd.getNumPartitions() <= 2


def test_simulated_time_and_fields(spark, tmp_path):
    schema = stemdb.Schema([stemdb.Channel("who")], [stemdb.Field("kin", "who")], zone="simulated")
    with stemdb.Store(tmp_path / "game.stem", schema) as store:
        store.extend([{"time": second, "who": "ann"} for second in range(10)])
    stemdb.Store(tmp_path / "unused.stem", stemdb.Schema()).close()
    frame = load(spark, tmp_path, where='{"time": "2..7"}', partition_events=3)
    assert sorted(frame.select("time", "kin").collect()) == [
        (timedelta(seconds=second), 0) for second in range(2, 8)
    ]


def test_many_small_stores_share_partitions(spark, tmp_path):
    for number in range(100):
        stemdb.Store(tmp_path / f"{number}.stem", stemdb.Schema()).extend([{}, {}])
    frame = load(spark, f"file://{tmp_path}/*.stem")
    assert (frame.distinct().count(), frame.rdd.getNumPartitions()) == (200, 34)


def test_filters_that_stores_would_read_differently_are_refused(spark, tmp_path):
    for name, period, zone in (("a", 360, "UTC"), ("b", (), "Asia/Tokyo")):
        heading = stemdb.Channel("heading", "number", period=period)
        stemdb.Store(tmp_path / f"{name}.stem", stemdb.Schema([heading], zone=zone)).close()
    for name, term in {"heading": "350..359", "_weekday": "fri"}.items():
        with pytest.raises(Exception, match=f"where takes no {name}"):
            load(spark, tmp_path, zone="UTC", where=json.dumps({name: term}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chanels": "room"}, "'chanels' is none of the options"),
        ({"channels": "rom"}, "no store has the channel 'rom'"),
        ({"where": "room=hall"}, "where takes a JSON object"),
    ],
)
def test_wrong_options_are_named(spark, fleet, options, message):
    with pytest.raises(Exception, match=message):
        load(spark, fleet[0], **options)
