import pytest

import stemdb
from stemdb import Channel, Misfit


@pytest.fixture
def dives():
    with stemdb.Store.in_memory(stemdb.Schema([Channel("depth"), Channel("who")])) as store:
        store.extend({"depth": depth, "who": "ann"} for depth in ["25", "unknown", "007", "007"])
        yield store


def test_a_preview_a_refusal_and_an_alteration(dives):
    preview = dives.alter(kind={"depth": "number"}, missing="unknown", preview=True)
    (depth,) = preview.conversions
    assert (depth.converted, depth.missing, depth.unconverted) == (1, 1, 2)
    assert depth.misfits == [Misfit("007", 2, 3)]
    with pytest.raises(stemdb.InvalidArgument, match="'007' in event 3"):
        dives.alter(kind={"depth": "number"}, missing="unknown")
    assert dives[1]["depth"] == "25"

    assert dives.alter(kind={"depth": "number"}, missing=["unknown"], allow_loss=True) == preview
    assert [event.get("depth") for event in dives] == [25, None, None, None]


def test_renaming_dropping_and_a_whole_channel_as_the_kind(dives):
    french = Channel("any", "text", language="french")
    altered = dives.alter(rename={"who": "depth"}, drop="depth", kind={"who": french})
    assert (altered.renamed, altered.dropped) == ({"who": "depth"}, {"depth": 4})
    assert dives.schema.channels == (Channel("depth", "text", language="french", columns="who"),)
    assert dives[1]["depth"] == "ann"


def test_wrong_arguments(dives):
    with pytest.raises(stemdb.NotFound, match="did you mean 'depth'"):
        dives.alter(drop=["dept"])
    with pytest.raises(stemdb.InvalidArgument, match="unknown kind"):
        dives.alter(kind={"depth": "float"})
    with pytest.raises(stemdb.InvalidArgument, match="scope"):
        dives.scoped(who="ann").alter(drop="depth")
    for wrong in [{"kind": {"depth": float}}, {"rename": "depth"}, {"missing": 7}]:
        with pytest.raises(TypeError):
            dives.alter(**wrong)


def test_an_open_recorder_takes_the_new_kinds(dives):
    with stemdb.Recorder(dives, interval="1h") as recorder:
        recorder.append(depth="30")
        dives.alter(kind={"depth": "number"}, allow_loss=True)
        recorder.append(depth=31)
        dives.alter(kind={"depth": "symbol"})
        recorder.append_columns(time=["2025-01-01"], depth=["deep"])
    assert [dives[each]["depth"] for each in (5, 6, 7)] == ["30", "31", "deep"]


def test_printed_lists_become_sets_and_long_digits_embeddings(store):
    for room in ('["a", "b"]', "[a, b]", "['a, b']"):
        store.append(room=room, note="[0.12345678901234567890, 1]", speed=-999)
    altered = store.alter(
        kind={"room": "set", "note": "embedding", "speed": "number"},
        missing=[-999.0],
        allow_loss=True,
    )
    assert [event.get("room") for event in store] == [["a", "b"], ["a", "b"], None]
    assert {c.after.name: (c.converted, c.missing) for c in altered.conversions} == {
        "room": (2, 0),
        "note": (3, 0),
        "speed": (0, 3),
    }


def test_a_schema_from_before_a_rename_is_refused(store, tmp_path):
    def reopen(*names):
        channels = [stemdb.Channel(name) for name in names]
        stemdb.Store(tmp_path / "test.stem", stemdb.Schema(channels, zone="Europe/Prague")).close()

    store.alter(rename={"room": "area"})
    store.alter(rename={"area": "region"})
    for old in ("room", "area"):
        with pytest.raises(stemdb.InvalidArgument, match=f"'{old}' has been renamed 'region'"):
            reopen(old)
    reopen("region", "room")
    store.alter(drop="region")
    reopen("area")
    assert store.properties() == {}
