"""Tables in notebooks, and the lists and iterators that show as those."""

import copy
import pickle
from xml.etree import ElementTree

import pytest

import stemdb
from stemdb import Channel, Schema, Store

MARKUP = "<script>alert('&')</script>"


def shown(answer):
    """The cells by column, and the line below them."""
    table, summary = ElementTree.fromstring(f"<div>{answer._repr_html_()}</div>")
    assert {node.tag for node in table.iter()} <= {"table", "thead", "tbody", "tr", "th", "td"}
    rows = [[cell.text or "" for cell in row] for row in table.iter("tr")]
    return {name: cells for name, *cells in zip(*rows, strict=True)}, summary.text


def test_events_hits_and_counts(store):
    store.add_channel(Channel("<b>"))
    store.add_field(stemdb.Field("place", ["room"]))
    values = {"room": MARKUP, "objects": [MARKUP, "mug"], "switches": [1, 0, 1], "speed": 0.1}
    store.extend([{"time": "2025-03-14 08:00", **values}] * 1200)
    chosen = store.events(channels="room")
    for answer, summary in [
        (store, "The first 20 of 1,200 events"),
        (chosen, "The first 20 of the events"),
        (store.recall(room=MARKUP, k=1), "1 hit"),
        (store.count(by="room", of="speed"), "1 group"),
    ]:
        assert (shown(answer)[0]["room"][0], shown(answer)[1]) == (MARKUP, summary)
    assert next(chosen)["_id"] == 1

    first = {name: cells[0] for name, cells in shown(store.recall(room=MARKUP))[0].items()}
    assert {name: text for name, text in first.items() if text and name != "_id"} == {
        "_score": "1.0",
        "time": "2025-03-14 08:00:00+01:00",
        "room": MARKUP,
        "objects": f"{MARKUP}, mug",
        "speed": "0.1",
        "switches": "1, 0, 1",
        "place": "0",
    }
    assert first["<b>"] == ""
    assert shown(store.recall(room="nowhere"))[1] == "0 hits"


def test_a_table_is_bounded():
    texts = [Channel(f"text{n}", "text") for n in range(50)]
    store = Store.in_memory(Schema([Channel.embedding("e", 999), *texts], zone="simulated"))
    store.extend([{"time": 1.5, "e": [1] * 999} | {each.name: "ab" * 500 for each in texts}] * 30)
    columns, summary = shown(store)
    assert summary == "The first 20 of 30 events, in 30 of 53 columns"
    assert columns["time"] == ["1.5"] * 20
    assert (columns["e"][0], columns["text0"][0]) == ("1, " * 8 + "…", "ab" * 50 + "…")


def test_episodes():
    store = Store.in_memory(Schema([Channel("sensor")]))
    assert shown(store.episodes)[1] == "0 episodes"
    store.extend(
        {"time": f"2025-06-{day:02} {hour:02}:00", "sensor": sensor}
        for day in range(1, 31)
        for hour, sensor in [(7, "tap"), (8, "kettle"), (18, "stove")]
        + [(12, MARKUP)] * (day == 23)
    )
    store.episodes.learn(stemdb.Layout("sensor"), "..2025-06-20")
    store.episodes.consolidate()
    assert shown(store.episodes)[1] == "The first 20 of the episodes"
    columns, summary = shown(store.episodes.list(by="surprise"))
    assert summary == "The first 20 of 30 episodes"
    assert columns["time"][0].startswith("2025-06-23") and MARKUP in columns["reasons"][0]


def test_answers_act_as_lists(store):
    store.append(room="hall")
    for answer in (store.recall(room="hall"), store.count(), store.episodes.list()):
        items = [*answer]
        assert answer[:1] == items[:1] and items == answer and [*reversed(answer)] == items[::-1]
        assert answer + items == items + answer and all(each in answer for each in items)
        answer.sort(key=repr)
        assert pickle.loads(pickle.dumps(answer)) == copy.deepcopy(answer) == [*answer]
        assert repr(answer) == repr([*answer])


@pytest.mark.parametrize("end", [list, lambda events: events.close()])
def test_an_iterator_that_has_ended_frees_the_file(tmp_path, end):
    path = tmp_path / "s.stem"
    Store(path, Schema()).append()
    events = Store(path).events()
    with pytest.raises(stemdb.Busy):
        stemdb.compact(path)
    end(events)
    stemdb.compact(path)
    assert list(events) == []
    with pytest.raises(stemdb.InvalidArgument, match="closed"):
        events.__arrow_c_stream__()
