import sys
import time

import psutil
import pytest

from protocol.client import pipes, process
from protocol.client.faults import Crash, Timeout

PATIENCE = 60


@pytest.fixture(params=[pipes.NativePipes, pipes.ThreadedPipes], ids=["native", "threaded"])
def start(request, monkeypatch):
    monkeypatch.setattr(process, "NativePipes", request.param)
    started = []

    def start(code, **options):
        script = f"import os, sys, time\n{code}"
        started.append(process.EngineProcess([sys.executable, "-IS", "-uc", script], **options))
        return started[-1]

    yield start
    for engine in started:
        engine.kill()


def test_lines_are_put_together_and_cleaned(start):
    engine = start(r"input(); os.write(1, b'\xef\xbb\xbf a'); time.sleep(0.02); os.write(1, b'b\r\n\xff\nlast')")
    engine.send("go", within=PATIENCE)
    assert [engine.read_line() for _ in range(3)] == ["ab", "\ufffd", "last"]
    assert engine.elapsed >= 0.02


def test_a_crash_gives_the_status_and_the_last_words(start):
    engine = start("sys.exit('out of cheese')")
    engine.send("go", within=PATIENCE)
    with pytest.raises(Crash, match="exited with status 1"):
        engine.read_line()
    assert engine.last_output == ["out of cheese"]


def test_an_engine_that_reads_nothing_cannot_block_a_long_write(start):
    engine = start("time.sleep(600)")
    engine.send("x" * 1_000_000, within=0.05)
    with pytest.raises(Timeout):
        engine.read_line()


def test_a_long_line_arrives_while_the_engine_fills_its_other_pipe(start):
    engine = start("sys.stderr.write('e' * 500_000); print(len(input()))")
    engine.send("x" * 1_000_000, within=PATIENCE)
    assert engine.read_line() == "1000000"


def test_an_answer_counts_if_the_engine_leaves_while_we_are_held_up(start, monkeypatch):
    engine = start("print(input())")
    read = engine._pipes.read

    def held_up(seconds):
        monkeypatch.setattr(engine._pipes, "read", read)
        engine._process.wait()
        time.sleep(0.1)
        return []

    monkeypatch.setattr(engine._pipes, "read", held_up)
    engine.send("last words", within=PATIENCE)
    assert engine.read_line() == "last words"


@pytest.mark.parametrize("write", ["1, b'y\\n' * 9999", "1, b'y' * 99999", "2, b'y' * 99999"])
def test_a_flood_is_cut_off(start, write):
    engine = start(f"while True: os.write({write})")
    engine.send("go", within=PATIENCE)
    with pytest.raises(Crash, match="flooded"):
        while True:
            engine.read_line()
    assert len("".join(engine.last_output)) < 4000


def test_closing_ends_an_engine_that_will_not_leave_and_its_children(start, monkeypatch):
    monkeypatch.setattr(process, "EXIT_SECONDS", 0.05)
    sleeper = "subprocess.Popen([sys.executable, '-ISc', 'import time; time.sleep(600)'])"
    engine = start(f"import subprocess; print({sleeper}.pid); time.sleep(600)")
    engine.send(within=PATIENCE)
    child = psutil.Process(int(engine.read_line()))
    engine.close("quit")
    assert not engine.alive
    deadline = time.monotonic() + PATIENCE
    with pytest.raises(psutil.NoSuchProcess):
        while time.monotonic() < deadline:
            if child.status() == psutil.STATUS_ZOMBIE:
                raise psutil.ZombieProcess(child.pid)
            time.sleep(0.01)


def test_the_log_hears_all_three_streams(start):
    heard = set()
    engine = start("print(input(), file=sys.stderr); print('out')", log=lambda *entry: heard.add(entry))
    engine.send("in", within=PATIENCE)
    with pytest.raises(Crash):
        while True:
            engine.read_line()
    assert heard == {(">", "in"), ("!", "in"), ("<", "out")}
