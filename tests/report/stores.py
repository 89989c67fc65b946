"""Runs the command on the store s.stem in the current folder."""

import csv
import json
import os
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

COMMAND = os.path.abspath(os.environ["STEMDB_COMMAND"])
JUNE = datetime(2025, 6, 1, tzinfo=timezone.utc)


def stemdb(*words, status=0):
    done = subprocess.run([COMMAND, *words], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def make_store(schema, events):
    Path("s.toml").write_text(schema)
    Path("s.jsonl").write_text("".join(json.dumps(event, default=str) + "\n" for event in events))
    stemdb("import", "s.stem", "s.jsonl", "--schema", "s.toml")


def rows_of(*words):
    return list(csv.DictReader(stemdb(*words, "--format=csv").splitlines()))


def real_data(name):
    path = Path(os.environ.get("STEMDB_DATA", "absent"), name)
    if not path.exists():
        pytest.skip(f"STEMDB_DATA does not hold {name}")
    return path


def make_month(odd_activity):
    usual = [(7, "washing", "shower"), (8, "eating", "kettle"), (18, "resting", "sofa")]
    make_store(
        '[channels.activity]\nkind="symbol"\n[channels.sensor]\nkind="symbol"',
        (
            {"time": JUNE + timedelta(day, hours=hour), "activity": activity, "sensor": sensor}
            for day in range(30)
            for hour, activity, sensor in usual + [(12, odd_activity, "bell")] * (day == 22)
        ),
    )
    stemdb(
        "episodes", "learn", "s.stem", "--observe=sensor", "--goals=activity", "--time=..2025-06-20"
    )
