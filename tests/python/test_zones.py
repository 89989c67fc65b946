"""store.zone follows the file that the library reads, whatever Python's database says."""

import os
import pickle
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

import stemdb

NEW_YORK = Path("/usr/share/zoneinfo/America/New_York").read_bytes()


def install(monkeypatch, folder, name, data):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)
    monkeypatch.setenv("TZDIR", str(folder))


# The library keeps the first rules that it reads for a name, so no other test uses these.
@pytest.mark.parametrize("name", ["Asia/Tokyo", "Mars/Base"])
def test_the_zone_has_the_rules_of_the_library(tmp_path, monkeypatch, name):
    install(monkeypatch, tmp_path, name, NEW_YORK)
    store = stemdb.Store(tmp_path / "test.stem", stemdb.Schema(zone=name))
    noons = ["2025-01-01 12:00", "2025-07-01 12:00"]
    store.extend({"time": noon} for noon in noons)
    zone = store.zone
    assert (zone.key, str(zone)) == (name, name)
    assert [event["time"].hour for event in store] == [17, 16]
    assert [event["time"].astimezone(zone).hour for event in store] == [12, 12]
    repeated = datetime(2025, 11, 2, 6, 30, tzinfo=timezone.utc).astimezone(zone)
    assert (repeated.isoformat(), repeated.fold) == ("2025-11-02T01:30:00-05:00", 1)

    utc = pd.Series(store.columns()["time"]).dt.tz_localize("UTC")
    assert utc.dt.tz_convert(zone).dt.hour.tolist() == [12, 12]
    local = pd.Series(pd.to_datetime(noons)).dt.tz_localize(zone)
    assert local.dt.tz_convert("UTC").tolist() == utc.tolist()
    assert pd.Timestamp(noons[1], tz=zone) == utc[1]
    assert [store[n]["time"].hour for n in store.append_columns(time=local)] == [17, 16]

    assert pickle.loads(pickle.dumps(zone)) is zone is store.zone
    monkeypatch.delenv("TZDIR")
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).isoformat())"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(repeated))
    assert printed == b"2025-11-02T01:30:00-05:00\n"


def test_a_transition_that_is_an_hour_off_counts(tmp_path, monkeypatch):
    store = stemdb.Store(tmp_path / "test.stem", stemdb.Schema(zone="America/New_York"))
    later = NEW_YORK.replace(b"M3.2.0,", b"M3.2.0/3,")
    install(monkeypatch, tmp_path, "America/New_York", later)
    instant = datetime(2040, 3, 11, 7, 30, tzinfo=timezone.utc)
    assert instant.astimezone(store.zone).utcoffset() == timedelta(hours=-5)


def test_a_difference_before_1970_leaves_a_zoneinfo(tmp_path, monkeypatch):
    berlin = Path("/usr/share/zoneinfo/Europe/Berlin").read_bytes()
    install(monkeypatch, tmp_path, "Europe/Oslo", berlin)
    zone = stemdb.Store(tmp_path / "test.stem", stemdb.Schema(zone="Europe/Oslo")).zone
    assert isinstance(zone, ZoneInfo)
    assert pickle.loads(pickle.dumps(zone)) is zone
    assert datetime(1945, 7, 1, tzinfo=zone).utcoffset() == timedelta(hours=3)


def test_where_they_agree_it_is_the_zone_of_python(store, monkeypatch):
    monkeypatch.setenv("TZDIR", "")
    assert store.zone is ZoneInfo("Europe/Prague")


def test_python_needs_no_database(store, tmp_path):
    stemdb.Store(tmp_path / "utc.stem", stemdb.Schema()).close()
    code = """
import sys
sys.modules["tzdata"] = sys.modules["dateutil"] = None
import datetime, stemdb
for path in sys.argv[1:]:
    zone = stemdb.Store(path).zone
    print(zone, datetime.datetime(2025, 7, 1, tzinfo=zone).strftime("%z"))
"""
    command = [sys.executable, "-c", code, tmp_path / "test.stem", tmp_path / "utc.stem"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONTZPATH": ""}, text=True)
    assert printed == "Europe/Prague +0200\nUTC +0000\n"


@pytest.mark.parametrize(
    "data", [None, b"", b"text\n\n", NEW_YORK[:100], NEW_YORK[:-3]], ids=range(5)
)
def test_a_zone_that_cannot_be_read_is_named(store, tmp_path, monkeypatch, data):
    install(monkeypatch, tmp_path, "Other" if data is None else "Europe/Prague", data or b"")
    with pytest.raises(stemdb.NotFound, match="Europe/Prague"):
        _ = store.zone
    assert store[store.append(room="hall").id]["room"] == "hall"
    assert stemdb.Store(tmp_path / "utc.stem", stemdb.Schema()).zone.key == "UTC"
