import doctest
import signal
from pathlib import Path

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


@pytest.fixture
def run_manual(tmp_path, monkeypatch):
    """Runs the examples of a page under docs/, in an empty folder."""

    def run(page):
        text = (Path(__file__).parents[2] / "docs" / page).read_text().replace("```", "")
        monkeypatch.chdir(tmp_path)
        examples = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
        results = doctest.DocTestRunner().run(examples)
        assert results.attempted > 0
        assert results.failed == 0

    return run
