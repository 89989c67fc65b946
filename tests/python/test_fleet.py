"""Many stores as one. tests/fleet holds the answers to those of a merged store."""

import gc
from datetime import timedelta

import pytest

import stemdb
from stemdb import Channel


@pytest.fixture
def folder(tmp_path):
    for name, depths in {"a": [20, 300], "b": [25, 35]}.items():
        schema = stemdb.Schema([Channel("depth", "number"), Channel(f"only_{name}")])
        with stemdb.Store(tmp_path / f"{name}.stem", schema) as store:
            for hour, depth in enumerate(depths):
                store.append(
                    {"time": f"2024-05-13 0{hour}:00", "depth": depth, f"only_{name}": "x"}
                )
    return tmp_path


def test_hits_name_their_stores(folder):
    with stemdb.Fleet(folder) as fleet:
        hits = fleet.recall(depth=28)
        assert (len(fleet), fleet.names) == (4, ("a.stem", "b.stem"))
        assert [(hit.store, hit.event["depth"]) for hit in hits] == [
            ("b.stem", 25),
            ("b.stem", 35),
            ("a.stem", 20),
            ("a.stem", 300),
        ]
        assert "<td>b.stem</td>" in hits._repr_html_()
        assert fleet.recall(only_b="x", time="2024-05-13 03:00")[0].gap == timedelta(hours=2)
        assert [
            (g.labels, g.events) for g in fleet.count(by="_store", where={"depth": "30.."})
        ] == [
            ({"_store": "a.stem"}, 1),
            ({"_store": "b.stem"}, 1),
        ]
    with pytest.raises(stemdb.InvalidArgument, match="the fleet is closed"):
        fleet.recall(depth=28)
    stemdb.compact(folder / "a.stem")  # Nothing holds it open.


def test_a_fleet_of_open_stores_outlives_their_handles(folder):
    with (
        stemdb.Store(folder / "a.stem") as store,
        stemdb.Recorder(stemdb.Store(folder / "b.stem")) as live,
    ):
        fleet = stemdb.Fleet({"past": store.snapshot(), "live": live})
        store.append({"depth": 28})
        live.append({"depth": 29})
        gc.collect()
        assert [(hit.store, hit.event["depth"]) for hit in fleet.recall(depth=28, k=1)] == [
            ("live", 29)
        ]


def test_what_is_no_fleet_is_refused(folder):
    with pytest.raises(TypeError, match="open stores by name"):
        stemdb.Fleet({"a": folder / "a.stem"})
    with pytest.raises(stemdb.InvalidArgument, match="count twice"):
        stemdb.Fleet([folder, folder / "a.stem"])
    with pytest.raises(stemdb.NotFound, match=r"c\.stem"):
        stemdb.Fleet([folder / "a.stem", folder / "c.stem"])
    assert stemdb.Fleet([]).count() == []


def test_hits_are_a_table_with_their_stores(folder):
    pa = pytest.importorskip("pyarrow")
    fleet = stemdb.Fleet(folder)
    table = pa.table(fleet.recall(depth=21, k=2))
    assert table.select(["_store", "only_b"]).to_pydict() == {
        "_store": ["a.stem", "b.stem"],
        "only_b": [None, "x"],
    }
    assert "_store" in pa.table(fleet.recall(only_a="y")).column_names
    assert pa.table(fleet.count(by="_store"))["_events"].to_pylist() == [2, 2]
