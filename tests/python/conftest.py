import signal

import pytest

import stemdb
from stemdb import Channel

# A shell starts a background job with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def store(tmp_path):
    schema = stemdb.Schema(
        [
            Channel("room"),
            Channel("objects", "set"),
            Channel("speed", "number", scale=10),
            Channel("position", "vector", 2, scale=100),
            Channel("switches", "bits", 3),
            Channel("note", "text"),
            Channel("location", "geo"),
            Channel.embedding("meaning", 3),
        ],
        zone="Europe/Prague",
    )
    with stemdb.Store(tmp_path / "test.stem", schema) as opened:
        yield opened
