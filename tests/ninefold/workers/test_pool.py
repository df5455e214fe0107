import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from engine.errors import SpecError
from engine.registry import new_game
from ninefold.workers.interface import WorkerError, WorkerKilled
from ninefold.workers.pool import Pool, count_cores
from tests.driver import PATIENCE

FOREVER = 3600
PARENT = f"""
import os, time
from ninefold.workers.pool import Pool

pool = Pool(1)
print(pool.run(os.getpid), flush=True)
pool.run(time.sleep, {FOREVER})
"""


def wait_until_dead(pid):
    deadline = time.monotonic() + PATIENCE
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE or psutil.Process(pid).num_threads() > 1:
            assert time.monotonic() < deadline
            time.sleep(0.01)


def test_one_process_outlasts_errors_and_prints_and_a_users_own_engine_py(tmp_path, monkeypatch):
    (tmp_path / "engine.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with closing(Pool(1)) as pool:
        pid = pool.call(os.getpid).result()
        assert isinstance(pool.call(new_game, "chess").exception(), SpecError)
        assert isinstance(pool.call(open, os.devnull).exception(), TypeError)  # which cannot be pickled
        assert pool.run(print, "chatter\n" * 10_000) is None
        assert pool.run(os.getpid) == pid != os.getpid()


def test_a_worker_that_dies_in_a_call_is_one_error_and_is_replaced():
    with closing(Pool(1, attempts=2)) as pool:
        with pytest.raises(WorkerKilled, match="a worker process exited with status 3, 2 times over"):
            pool.run(os._exit, 3)
        assert pool.run(abs, -1) == 1


def test_a_call_that_takes_too_long_is_killed():
    with closing(Pool(1, call_seconds=0.01)) as pool, pytest.raises(WorkerKilled):
        pool.run(time.sleep, FOREVER)


@pytest.mark.skipif(sys.platform == "win32", reason="there a launcher may stand between us and the worker")
def test_a_worker_that_was_lost_while_idle_costs_no_attempt():
    with closing(Pool(1)) as pool:
        os.kill(pid := pool.run(os.getpid), signal.SIGTERM)
        wait_until_dead(pid)
        assert pool.run(os.getpid) != pid


def test_an_idle_worker_leaves():
    with closing(Pool(1, idle_seconds=0.5, attempts=10)) as pool:
        wait_until_dead(pool.run(os.getpid))


def test_closing_waits_for_no_call():
    pool = Pool(1)
    pid = pool.run(os.getpid)
    calls = [pool.call(time.sleep, FOREVER) for _ in range(2)]
    pool.close()
    wait_until_dead(pid)
    assert calls[1].cancelled()
    assert calls[0].cancelled() or isinstance(calls[0].exception(PATIENCE), WorkerError)


def test_a_worker_ends_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-Pc", PARENT], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    wait_until_dead(pid)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux pins")
def test_workers_take_their_priority_and_a_core():
    with closing(Pool(count_cores(), niceness=3, pinned=True)) as pool:
        assert pool.run(os.nice, 0) == min(os.nice(0) + 3, 19)
        assert len(pool.run(os.sched_getaffinity, 0)) == 1
