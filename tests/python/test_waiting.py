import signal
import subprocess
import sys
import threading
from datetime import timedelta

import pytest

import stemdb

HOLD = """
import sys, stemdb
with stemdb.Store(sys.argv[1]).write():
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def held(store, tmp_path):
    path = tmp_path / "test.stem"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as holder:
        assert holder.stdout.readline() == b"\n"
        yield path


@pytest.mark.parametrize("timeout", [0, 0.05, "50ms", timedelta(milliseconds=50)])
def test_a_wait_for_a_writer_ends_at_the_timeout(held, timeout):
    with pytest.raises(stemdb.Busy, match="another writer"):
        stemdb.Store(held, timeout=timeout).append(room="hall")


@pytest.mark.parametrize(
    "write",
    [
        lambda store: store.append(room="hall"),
        lambda store: store.delete(where={"room": "hall"}),
        lambda store: store.episodes.consolidate(),
    ],
)
def test_ctrl_c_ends_a_wait_for_a_writer(held, write):
    main = threading.main_thread().ident
    threading.Timer(0.2, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        write(stemdb.Store(held, timeout=20))
    assert raised.value.__context__ is None


EXIT_WHILE_WAITING = """
import sys, threading, time, stemdb
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
slow = SlowToGo()
store = stemdb.Store(sys.argv[1])
threading.Thread(target=store.append, daemon=True).start()
time.sleep(0.1)
"""


def test_python_exits_cleanly_while_a_daemon_thread_waits(held):
    subprocess.run([sys.executable, "-c", EXIT_WHILE_WAITING, held], check=True)
