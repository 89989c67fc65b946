from datetime import datetime, timezone

import numpy as np
import pytest

import stemdb
from stemdb import Channel, Cue, WordMatch


@pytest.fixture
def chat(tmp_path):
    channels = [Channel("user"), Channel("topic"), Channel("text", "text")]
    schema = stemdb.Schema([*channels, Channel.embedding("meaning", 2)])
    with stemdb.Store(tmp_path / "chat.stem", schema) as store:
        store.append(time="2024-01-01", user="u1", topic="home", text="lives in Paris")
        store.append(time="2024-02-01", user="u2", topic="home", text="lives in Oslo")
        store.append(time="2024-03-01", user="u1", topic="home", text="moved to Rome")
        store.append(time="2024-04-01", user="u1", text="likes it there", meaning=[1, 0])
        yield store


def ids(events):
    return [event["_id"] for event in events]


def test_words_with_context_and_chosen_channels(chat):
    hits = chat.recall(text="Moving?", context=1, channels="text")
    assert [(hit.event["_id"], hit.score) for hit in hits] == [(3, 1), (4, 0.7), (2, 0.7)]
    assert hits[1].event.keys() == {"_id", "time", "text"}
    assert hits[1].matches[0].words == [WordMatch("moving", 1, 1)]
    assert chat.recall_ids(Cue(text="moving"), context=1) == [3, 4, 2]
    assert chat.recall_ids(chat.like(1, only="text")) == [1, 2]
    assert ids(chat.events(where={"text": "in PARIS"})) == [1]
    with pytest.raises(TypeError, match="text"):
        chat.recall(text=7)


def test_latest_reaches_every_question(chat):
    key = ["user", "topic"]
    assert chat.recall_ids(text="lives", latest=key) == [2]
    assert chat.recall_ids(Cue(text="lives", latest="user"), latest="topic") == [2]
    assert ids(chat.events(latest=key)) == [2, 3, 4]
    assert ids(chat.between(None, "2024-02-15", latest="topic")) == [2]
    assert ids(chat.events(where={"_id": "..2"}, latest=key)) == [1, 2]
    assert ids(chat.around(3, latest=key, channels=[])) == [2, 3, 4]
    assert list(chat.columns(latest="topic")["_id"]) == [3, 4]
    assert chat.count(latest=key)[0].events == 3


def test_replace_changes_only_what_it_is_given(chat):
    partial = chat.recall(text="likes", channels="text")[0].event
    assert chat.replace(4, partial | {"text": "loves it there"}).id == 4
    assert chat[4].keys() == {"_id", "time", "user", "text", "meaning"}
    chat.replace(4, {"text": "anew", "user": None}, topic="mood", meaning=None)
    april = datetime(2024, 4, 1, tzinfo=timezone.utc)
    assert chat[4] == {"_id": 4, "time": april, "text": "anew", "topic": "mood"}
    with pytest.raises(TypeError, match="booleans"):
        chat.replace(True, text="x")


def test_a_correction_is_one_commit(chat):
    with pytest.raises(KeyError), chat.write() as writer:
        writer.delete([1])
        writer.replace(2, text="x")
        raise KeyError
    assert (len(chat), chat[2]["text"]) == (4, "lives in Oslo")
    with chat.write() as writer:
        added = writer.append(text="draft").id
        writer.replace(added, text="final")
        assert writer.delete(where={"text": "lives"}).events == 2
        assert ids(writer.snapshot()) == [3, 4, 5]
        assert ids(chat) == [1, 2, 3, 4]
    assert chat[added]["text"] == "final"


def test_a_scoped_store(chat, tmp_path):
    with chat.scoped(user="u2") as own:
        assert (own.scope, len(own), 1 in own) == ({"user": "u2"}, 1, False)
        own.append_columns(time=np.array(["2024-05-01"], "datetime64[s]"), text=["snow"])
        (tmp_path / "more.csv").write_text("time,text\n2024-06-01,sun\n")
        for store in (own, chat.scoped(user="u3")):
            stemdb.import_files(store, [tmp_path / "more.csv"])
        assert [(each["user"], each["text"]) for each in own][1:] == [("u2", "snow"), ("u2", "sun")]
        assert own.delete(during="2024").events == 3
    assert ids(chat) == [1, 3, 4, 7]
    with pytest.raises(TypeError, match="user"):
        chat.scoped(user=None)


def test_the_language_is_a_setting(chat):
    chat.append(text="Die Häuser")
    assert chat.recall_ids(text="Haus") == []
    with chat.write() as writer:
        writer.set_language("text", "german")
    assert chat.recall_ids(text="Haus") == [5]
    assert stemdb.parse_schema(stemdb.format_schema(chat.schema)) == chat.schema
