import pytest

import stemdb
from stemdb import Between


@pytest.fixture
def places(store):
    store.add_field(stemdb.Field("place", ["position", "room"], vigilance=0.9))
    for position, room in [((0, 0), "hall"), ((4, 2), "hall"), ((80, 80), "study")]:
        store.append(position=position, room=room)
    return store.nodes("place")


def test_appending_places_an_event(store, places):
    assert store.append(position=(1, 1), room="hall").placements == [
        stemdb.Placement("place", 0, novel=False)
    ]
    assert store[3]["_nodes"] == {"place": 1}
    assert [hit.event["_id"] for hit in store.recall(place=1)] == [3]


def test_nodes(store, places):
    assert (len(places), [node.events for node in places]) == (2, [2, 1])
    assert places[0].extents == {"position": [Between(0, 4), Between(0, 2)], "room": {"hall": 1}}
    assert [node.id for node in places.where({"room": "study"})] == [1]
    assert [event["_id"] for event in places.events(0)] == [1, 2]
    with pytest.raises(stemdb.NotFound):
        places[2]
    with pytest.raises(stemdb.NotFound):
        store.nodes("plaice")


def test_cues(places):
    assert places.recall(position=(75, 75), k=1)[0].node.id == 1
    assert places.complete(position=(1, 1)).extents["room"] == {"hall": 1}
    assert {hit.event["_id"] for hit in places.recall_events(position=(1, 1))} == {1, 2}
