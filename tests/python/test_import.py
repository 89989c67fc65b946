import io
import os
import signal
import threading
from datetime import date, datetime, timedelta, timezone

import pytest

import stemdb
from stemdb import Channel, Field, Schema


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("Log\ntime,room,load\n2025-03-14 08:00,hall,1\n2025-03-14 09:00,attic,2\n")
    return path


def test_it_creates_a_store_and_returns_the_notices(log, tmp_path, capfd):
    heard, counts = [], []
    result = stemdb.import_files(
        tmp_path / "new.stem", log, on_notice=heard.append, on_progress=counts.append
    )
    assert (result.events, result.skipped, result.stated, counts[-1]) == (2, 0, None, 2)
    assert result.notices == heard == [f"{log}: passed over 1 line above the header"]
    assert stemdb.Store("new.stem").schema == result.schema
    assert capfd.readouterr() == ("", "")


def test_an_open_store_sees_an_import_by_itself_or_its_path(store, log, tmp_path):
    assert stemdb.import_files(store, log, dry_run=True).events == 2
    assert len(store) == 0
    stemdb.import_files(store, tmp_path.glob("*.csv"))
    with pytest.raises(stemdb.InvalidArgument, match="already imported"):
        stemdb.import_files(store, log)
    stemdb.import_files("test.stem", [log, bytes(log)], again=True)
    assert len(store) == 6
    assert store[1]["time"] == datetime(2025, 3, 14, 7, tzinfo=timezone.utc)


def test_an_open_store_keeps_its_own_rules(store, log):
    with pytest.raises(stemdb.ReadOnly):
        stemdb.import_files(stemdb.Store("test.stem", read_only=True), log)
    with store.write(), pytest.raises(stemdb.Busy):
        stemdb.import_files(store, log)
    with pytest.raises(stemdb.InvalidArgument, match="timeout"):
        stemdb.import_files(store, log, timeout=1)
    store.close()
    with pytest.raises(stemdb.InvalidArgument, match="closed"):
        stemdb.import_files(store, log)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("time,a\n01/02/2021,1", {"day_first": True}, {"time": "2021-02-01 00:00"}),
        ("time,a\n01/02/2021,1", {"month_first": True}, {"time": "2021-01-02 00:00"}),
        ("time,a\n60000,1", {"epoch": "ms"}, {"time": "1970-01-01 00:01"}),
        ("d,c\n2021-01-01,08:00", {"time": "d, c"}, {"time": "2021-01-01 08:00"}),
        ("time,e\n2021-01-01,2021-01-02", {"end": ["e"]}, {"end": "2021-01-02 00:00"}),
        ("time\n2021-01-01 09:00", {"input_zone": "Asia/Seoul"}, {"time": "2021-01-01 00:00"}),
        (
            "time\n2021-10-31 02:30",
            {"zone": "Europe/Prague", "clock_change": "later"},
            {"time": "2021-10-31 01:30"},
        ),
        (
            "time,a,b\n2021-01-01,1,2",
            {"kind": {"a": "symbol"}, "ignore": "b"},
            {"a": "1", "b": None},
        ),
        ("time;a\n2021-01-01;1,234", {"decimal": "comma"}, {"a": 1.234}),
        ("x\n2021-01-01 1", {"columns": "time,a", "skip_lines": 1, "delimiter": "space"}, {"a": 1}),
        ("time\ta\n2021-01-01\t\xe9", {"format": "tsv", "encoding": "latin1"}, {"a": "\xe9"}),
        ("time,a,b\n2021-01-01,1", {"short_rows": True}, {"a": 1}),
        ("time,a,b\n2021-01-01,NA,?", {"keep_na": True, "missing": "?"}, {"a": "NA", "b": None}),
        ("time,a\nsoon,1\n2021-01-01,2", {"skip_bad": True}, {"a": 2}),
    ],
)
def test_each_option_is_a_keyword(tmp_path, text, options, expected):
    (tmp_path / "f").write_text(text + "\n", encoding="latin1")
    stemdb.import_files("s", "f", **options)
    event = stemdb.Store("s")[1]
    event |= {name: f"{event[name]:%Y-%m-%d %H:%M}" for name in ("time", "end") if name in event}
    assert {name: event.get(name) for name in expected} == expected


def test_a_schema_is_an_object_or_a_file(log, tmp_path):
    schema = Schema([Channel("room"), Channel("load")], [Field("place", "room")], zone="Asia/Seoul")
    file = tmp_path / "schema.toml"
    file.write_text(stemdb.format_schema(schema))
    assert stemdb.read_schema(file) == stemdb.parse_schema(file.read_text()) == schema
    by_object = stemdb.import_files("a", log, schema=schema)
    assert by_object == stemdb.import_files("b", log, schema=file)
    assert (by_object.stated, by_object.new_nodes) == (schema, {"place": 2})
    with pytest.raises(stemdb.InvalidArgument, match="line 1, column 1: unknown key 'zon'"):
        stemdb.parse_schema("zon = 'UTC'")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"files": "absent.csv"}, stemdb.NotFound, "absent.csv"),
        ({"files": []}, stemdb.InvalidArgument, "no file"),
        ({"epoch": "days"}, stemdb.InvalidArgument, "epoch: 'days' is none of"),
        ({"files": io.StringIO("time")}, TypeError, "not an open file"),
        ({"schema": {}}, TypeError, "'schema' takes a Schema or a path, not dict"),
        ({"kind": "a=symbol"}, TypeError, "'kind' takes a dict"),
        ({"on_notice": 3}, TypeError, "'on_notice' takes a function"),
        ({"missing": -999}, TypeError, "'missing' takes words"),
        ({"delimiter": "::"}, stemdb.InvalidArgument, "one character"),
        ({"skip_lines": -1}, TypeError, "skip_lines"),
        ({"on_progress": lambda _: 1 / 0}, ZeroDivisionError, "zero"),
        ({"on_notice": lambda _: 1 / 0}, ZeroDivisionError, "zero"),
    ],
)
def test_a_failure_leaves_no_store(log, arguments, error, message):
    with pytest.raises(error, match=message):
        stemdb.import_files("s", **{"files": log} | arguments)
    assert os.listdir() == ["log.csv"]


def test_a_notice_may_name_a_file_that_is_not_utf8(log):
    os.rename(log, b"\xff.csv")
    assert stemdb.import_files("s", b"\xff.csv").notices[0].startswith("\\xff.csv: passed")


def test_a_schema_object_must_have_the_zone_of_the_store(log):
    stemdb.Store("s", Schema([Channel("room")], zone="Europe/Paris", time_scale=timedelta(hours=1)))
    with pytest.raises(stemdb.InvalidArgument, match="Schema's zone is UTC, but must be"):
        stemdb.import_files("s", log, schema=Schema())
    assert len(stemdb.import_files("s", log, schema=Schema(zone="Europe/Paris")).notices) == 1


@pytest.mark.parametrize("rows", [1, 20_000, 200_000])
def test_ctrl_c_ends_an_import_whose_pipe_has_stalled(store, rows):
    os.mkfifo("pipe")
    ended = threading.Event()
    ended_in_time = []

    def feed():  # It can open the pipe, and fill it, only if the import has released the GIL.
        with open("pipe", "w") as pipe:
            pipe.write("time,room\n" + "2021-01-01,hall\n" * rows)
            pipe.flush()
            ended.wait(0.3)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            ended_in_time.append(ended.wait(30))

    feeder = threading.Thread(target=feed)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        stemdb.import_files(store, "pipe")
    ended.set()
    feeder.join()
    assert ended_in_time == [True]
    assert (len(store), store.properties()) == (0, {})


def test_the_spelling_of_times_and_the_place_of_rows_are_keywords():
    with open("chat.json", "w") as file:
        file.write('{"rows": [{"time": "Dec 31 23:00"}, {"time": "Jan 1 01:00"}]}')
    stemdb.import_files(
        "s",
        "chat.json",
        array="rows",
        time_format="%b %d %H:%M",
        origin=date(2023, 12, 1),
        order="rising",
    )
    assert stemdb.Store("s").get(2)["time"].isoformat() == "2024-01-01T01:00:00+00:00"
