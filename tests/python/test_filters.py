"""Filters only ever narrow."""

import numpy as np
import pandas as pd
import pytest

import stemdb
from stemdb import Around, Between, Cue, Not

MISSING = [pd.NA, pd.NaT, np.datetime64("NaT", "s"), np.ma.masked]
REFUSED = (TypeError, stemdb.InvalidArgument)


@pytest.fixture
def six(store):
    store.add_field(stemdb.Field("kind", ["room", "speed"], vigilance=1))
    store.extend(
        {
            "time": f"2025-03-0{n}",
            "room": "abc"[n % 3],
            "speed": n,
            "position": (1, n),
            "switches": (1, 0, n % 2),
        }
        for n in range(1, 7)
    )
    return store


def ids(hits):
    return sorted(hit.event["_id"] for hit in hits)


@pytest.mark.parametrize("given", [lambda: [3], list, tuple, lambda: iter([]), lambda: range(0)])
@pytest.mark.parametrize("chosen", [{"where": {"room": "b"}}, {"during": "2025-03"}])
def test_deleting_by_ids_and_a_filter_is_refused(six, given, chosen):
    with pytest.raises(stemdb.InvalidArgument, match="not both"):
        six.delete(given(), **chosen)
    assert len(six) == 6


def test_none_leaves_a_period_or_a_filter_out_but_no_id_or_value(six):
    for arguments in [{"ids": None, "where": {"room": "b"}}, {"where": {"room": None}}]:
        with pytest.raises(REFUSED):
            six.delete(**arguments)
    assert six.delete([1], during=None, where=None).events == 1
    assert six.delete(during=None, where={"room": "b"}).events == 1


@pytest.mark.parametrize("missing", MISSING, ids=repr)
def test_a_missing_argument_deletes_nothing(six, missing):
    for arguments in [
        {"ids": missing},
        {"ids": [missing]},
        {"ids": missing, "where": {"room": "b"}},
        {"during": missing, "where": {"room": "b"}},
        {"during": "2025-03", "where": missing},
        {"during": "2025-03", "where": {"room": missing}},
    ]:
        with pytest.raises(REFUSED):
            six.delete(**arguments)
    assert len(six) == 6


def test_deleting_takes_ids_but_no_mask(six):
    columns = six.columns()
    for mask in (columns["speed"] > 4, [False, True]):
        with pytest.raises(TypeError, match="not a mask"):
            six.delete(mask)
    assert six.delete(columns["_id"][columns["speed"] > 4]).events == 2
    assert six.delete(during="2025-03-02..", where=pd.Series({"room": "b"})).events == 1
    assert [event["_id"] for event in six] == [1, 2, 3]


@pytest.mark.parametrize(
    ("own", "added", "expected"),
    [
        ({"where": {"room": "b"}}, {"where": {"speed": "3.."}}, [4]),
        ({"where": {"room": "b"}}, {"where": {"room": "c"}}, []),
        ({"where": {"room": ["a", "b"]}}, {"where": {"room": ["b", "c"]}}, [1, 4]),
        ({"where": {"speed": "..4"}}, {"where": {"speed": "3.."}}, [3, 4]),
        ({"where": {"room": "b"}}, {"where": None}, [1, 4]),
        ({"where": {"room": "b"}}, {"where": {}}, [1, 4]),
        ({"min_score": 0.75}, {"min_score": 0.1}, [1, 2]),
        ({"min_score": 0.1}, {"min_score": 0.75}, [1, 2]),
        ({"vigilance": {"speed": 0.75}}, {"vigilance": {"speed": 0.1}}, [1, 2]),
        ({"vigilance": {"speed": 0.1}}, {"vigilance": {"speed": 0.75}}, [1, 2]),
        ({"vigilance": {"speed": 0.75}}, {"vigilance": None}, [1, 2]),
        ({"vigilance": {"speed": 0.75}}, {"room": "b", "vigilance": {"room": 1}}, [1]),
        ({"vigilance": {"speed": 0.4}, "scale": {"speed": 4}}, {"scale": {}}, [1, 2]),
    ],
)
def test_keywords_narrow_a_cue(six, own, added, expected):
    cue = Cue(speed=0, **own)
    alone = six.recall(cue)
    assert ids(six.recall(cue, **added)) == expected
    assert ids(six.snapshot().recall(cue, **added)) == expected
    verdicts = {n: six.explain(n, cue, **added).verdict for n in range(1, 7)}
    assert [n for n, verdict in verdicts.items() if verdict == "returned"] == expected
    assert six.recall(cue) == alone


def test_keywords_narrow_a_cue_for_nodes(six):
    nodes = six.nodes("kind")
    cue, added = Cue(where={"room": "b"}), {"speed": "3.."}
    assert [hit.node.id for hit in nodes.recall(cue, where=added)] == [3]
    assert nodes.complete(cue, where=added).nodes == [3]
    assert ids(nodes.recall_events(cue, where=added)) == [4]
    assert nodes.recall(cue, where={"room": "c"}) == []


def test_keywords_replace_settings_by_channel(six):
    cue = Cue(speed=0, room="a", weight={"speed": 3, "room": 5})
    (hit,) = six.recall(cue, room="b", weight={"room": 1}, k=1)
    assert (hit.event["_id"], hit.score) == (1, pytest.approx((3 * 0.9 + 1) / 4))


@pytest.mark.parametrize(
    "added",
    [
        {"speed": 6},
        {"scale": {"speed": 1000}},
        {"min_score": float("nan")},
        {"vigilance": {"speed": -1}},
    ],
)
def test_what_would_undo_a_vigilance_is_refused(six, added):
    with pytest.raises(stemdb.InvalidArgument):
        six.recall(Cue(speed=0, vigilance={"speed": 0.75}), **added)


def uses_of(store):
    nodes = store.nodes("kind")
    return [
        lambda where: store.recall(where=where),
        lambda where: store.recall(Cue(speed=0), where=where),
        lambda where: store.recall(Cue(where=where), where={"speed": 1}),
        lambda where: store.recall_each([Cue(where=where)]),
        lambda where: store.explain(1, where=where),
        lambda where: list(store.between(None, None, where=where)),
        lambda where: store.columns(where=where),
        lambda where: list(store.batches(where=where)),
        lambda where: store.around(3, where=where),
        lambda where: list(nodes.where(where)),
        lambda where: nodes.recall_events(where=where),
        lambda where: store.delete(where=where),
    ]


def test_a_cue_is_no_filter(six):
    for use in uses_of(six):
        with pytest.raises(TypeError, match="dict by channel"):
            use(Cue(where={"room": "b"}))


def test_none_is_no_cue(six):
    with pytest.raises(TypeError, match="dict by channel"):
        six.recall_each([None])
    with pytest.raises(TypeError, match="dict by channel"):
        list(six.nodes("kind").where(None))


@pytest.mark.parametrize("missing", MISSING, ids=repr)
def test_a_missing_value_is_no_term(six, missing):
    names = ["time", "time_of_day", "kind", *(channel.name for channel in six.schema.channels)]
    for where in [
        *({name: missing} for name in names),
        {"room": ["a", missing]},
        {"room": Not(missing)},
        {"kind": Not(missing)},
        {"speed": Between(2, missing)},
        {"speed": Around(2, missing)},
        {"position": (1, missing)},
        {"switches": (1, 0, missing)},
        {"time": Between(missing, "2025-03-02")},
        {"time": Around("2025-03-02", missing)},
    ]:
        for use in uses_of(six):
            with pytest.raises(REFUSED):
                use(where)
    with pytest.raises(stemdb.InvalidArgument, match="is not a time"):
        six.between(missing, None)
    assert len(six) == 6


def test_a_masked_part_does_not_match_everything(six):
    for where in [
        {"position": np.ma.array([1, 2], mask=[False, True])},
        {"switches": np.ma.array([1, 0, 1], mask=[False, False, True])},
    ]:
        for use in uses_of(six):
            with pytest.raises(TypeError, match="Masked"):
                use(where)
    assert ids(six.recall(where={"position": np.ma.array([1, 2])})) == [2]
