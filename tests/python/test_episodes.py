from datetime import date, datetime, timedelta, timezone

import pytest

import stemdb

DAY = [
    (7, "washing", "shower"),
    (8, "eating", "kettle"),
    (9, "out", "door"),
    (18, "eating", "stove"),
]
LAYOUT = stemdb.Layout("sensor", ["activity"])


def at(day, hour):
    return datetime(2025, 6, day, hour, tzinfo=timezone.utc)


@pytest.fixture
def home(tmp_path):
    schema = stemdb.Schema([stemdb.Channel("activity"), stemdb.Channel("sensor")])
    with stemdb.Store(tmp_path / "home.stem", schema) as store:
        store.extend(
            {"time": at(day, hour), "activity": activity, "sensor": sensor}
            for day in range(1, 21)
            for hour, activity, sensor in DAY
        )
        store.append(time=at(18, 12), activity="plumber", sensor="bell")
        store.episodes.learn(LAYOUT, "..2025-06-15", max_states=2)
        yield store


def test_the_odd_day_is_remembered(home):
    (script,) = home.episodes.scripts()
    assert (script.layout, script.episodes) == (LAYOUT, 15)
    assert home.episodes.consolidate(preview=True).added == 20
    assert home.episodes.list() == []

    home.episodes.consolidate(recipe=stemdb.Recipe(exact=True, tolerance=timedelta(minutes=1)))
    (odd,) = home.episodes.list(by="surprise", limit=1)
    assert home.episodes.list(date(2025, 6, 18)) == [odd]
    steps = home.episodes.reconstruct(odd.id).steps
    assert [step.symbol.label for step in steps] == ["shower", "kettle", "door", "bell", "stove"]
    assert abs(steps[3].start - at(18, 12)) <= timedelta(minutes=1)
    assert steps[3].goals == [stemdb.Recalled("plumber", 1, "remembered")]
    with home.episodes.mems() as mems:
        assert mems.recall(activity="plumber")[0].event["time"] == at(18, 12)


def test_assuming_pinning_and_forgetting(home):
    home.episodes.consolidate()
    (odd,) = home.episodes.list("2025-06-18")
    assumed = home.episodes.reconstruct(1, assume=[("activity", "out", at(1, 8))])
    assert "assumed" in [step.goals[0].source for step in assumed.steps]

    def losers():
        return {loss.episode for loss in home.episodes.forget("2030-01-01", preview=True).forgotten}

    assert odd.id in losers()
    home.episodes.pin(odd.id)
    assert odd.id not in losers()
    with pytest.raises(stemdb.NotFound):
        home.episodes.reconstruct(999)


def test_watching(home):
    watcher = home.episodes.watch()
    (usual,) = watcher.observe(time=at(25, 7), sensor="shower")
    assert (usual.goals[0].goal.label, usual.next.label) == ("washing", "kettle")
    (odd,) = watcher.observe(time=at(25, 8), sensor="bell")
    assert odd.surprise > usual.surprise


def test_reasons_and_the_clock(home):
    home.episodes.consolidate()
    (odd,) = home.episodes.list("2025-06-18")
    assert ("unknown", "activity", "plumber is new") in [
        (each.kind, each.channel, each.text) for each in odd.reasons
    ]

    watcher = home.episodes.watch(false_alarms="1w")
    (start,) = watcher.observe(time=at(25, 7), sensor="shower")
    assert (start.next_time, start.alarm) == (at(25, 8), False)
    (late,) = watcher.advance("2025-06-25T19:00")
    assert (late.since, late.reason) == (at(25, 7), "shower has lasted 12 h; usually 60 min")


def test_keywords_narrow_a_cue_for_mems(home):
    home.episodes.consolidate()
    mems = home.episodes.mems()
    cue = stemdb.Cue(where={"activity": "plumber"})
    assert len(mems.recall(cue, where={"time": "2025-06-18"})) > 0
    assert mems.recall(cue, where={"activity": "washing"}) == []
    assert mems.recall(stemdb.Cue(where={"time": "2024"}), where={"activity": "plumber"}) == []
