import gzip
import io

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


def test_archives(store, path, tmp_path):
    store.append(time="2025-03-07", note="more than one piece " * 100_000)
    stemdb.write_archive(path, tmp_path / "a.jsonl")
    with gzip.open(tmp_path / "a.gz", "wb") as file:
        stemdb.write_archive(path, file)
    assert stemdb.restore(tmp_path / "a.jsonl", tmp_path / "one.stem").events == 7
    with gzip.open(tmp_path / "a.gz") as file:
        stemdb.restore(file, tmp_path / "two.stem")
    for name in ("one.stem", "two.stem"):
        assert list(stemdb.Store(tmp_path / name)) == list(store)


def test_archives_that_fail_leave_nothing(path, tmp_path):
    archive, target = tmp_path / "a.jsonl", tmp_path / "new.stem"
    with pytest.raises(stemdb.NotFound):
        stemdb.write_archive(target, archive)
    stemdb.write_archive(path, archive)
    whole = archive.read_bytes()
    with pytest.raises(FileExistsError):
        stemdb.write_archive(path, archive)
    assert archive.read_bytes() == whole

    with pytest.raises(stemdb.InvalidArgument, match="checksum"):
        stemdb.restore(io.BytesIO(whole.replace(b"secret", b"sacred")), target)
    with pytest.raises(EOFError):
        stemdb.restore(gzip.open(io.BytesIO(gzip.compress(whole)[:-20])), target)  # noqa: SIM115
    with pytest.raises(TypeError, match="file of bytes"):
        stemdb.restore(io.StringIO(whole.decode()), target)
    assert list(tmp_path.glob("new*")) == []


def test_backup_check_and_salvage(store, path, tmp_path):
    copy = tmp_path / "copy.stem"
    assert stemdb.backup(path, copy).events == 6
    assert stemdb.check(copy).faults == []
    assert stemdb.salvage(copy, tmp_path / "saved.stem").contents.events == 6
    assert list(stemdb.Store(tmp_path / "saved.stem")) == list(store)

    copy.write_bytes(copy.read_bytes().replace(b"secret", b"sacred"))
    assert stemdb.check(copy).faults != []


def test_an_archive_is_as_private_as_its_store(store, tmp_path):
    (tmp_path / "test.stem").chmod(0o600)
    stemdb.write_archive(tmp_path / "test.stem", tmp_path / "all.jsonl")
    assert (tmp_path / "all.jsonl").stat().st_mode & 0o777 == 0o600
