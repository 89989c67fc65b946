import pytest

import stemdb


@pytest.fixture
def path(store, tmp_path):
    store.extend(
        {"time": f"2025-03-{day:02}", "room": "secret" if day == 2 else "hall"}
        for day in range(1, 7)
    )
    return tmp_path / "test.stem"


def test_deleting(store, path):
    assert store.delete().events == store.delete([]).events == 0
    with pytest.raises(ValueError, match="empty"):
        store.delete(where={})
    assert store.delete(where={"room": "hall"}, preview=True).events == 5
    assert store.delete(where={"room": "secret"}).labels == {"room": 1}
    assert store.delete([1]).events == 1
    assert store.delete(during="2025-03-05..").events == 2
    assert [event["_id"] for event in store] == [3, 4]

    with pytest.raises(stemdb.Busy):
        stemdb.compact(path)
    store.close()
    assert stemdb.compact(path).bytes_after == path.stat().st_size
    assert b"secret" not in path.read_bytes()


def test_backup_check_and_salvage(store, path, tmp_path):
    copy = tmp_path / "copy.stem"
    assert stemdb.backup(path, copy).events == 6
    assert stemdb.check(copy).faults == []
    assert stemdb.salvage(copy, tmp_path / "saved.stem").contents.events == 6
    assert list(stemdb.Store(tmp_path / "saved.stem")) == list(store)

    copy.write_bytes(copy.read_bytes().replace(b"secret", b"sacred"))
    assert stemdb.check(copy).faults != []
