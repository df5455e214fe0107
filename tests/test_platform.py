"""Whole commands, where they lean on the operating system. tools/test_on_*.py run these on other platforms."""

import json
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from protocol.client.spawn import describe_exit
from tests.driver import NINEFOLD, PATIENCE, Engine, field, replies
from tests.ninefold.rooms.rig import ServerProcess

CRASHER = """
import os, subprocess, sys
for line in sys.stdin:
    if line.startswith("go"):
        child = subprocess.Popen([sys.executable, "-ISc", "import time; time.sleep(600)"], stdin=subprocess.DEVNULL)
        with open("pids", "a") as file:
            print(os.getpid(), child.pid, file=file)
        os._exit(3)
    if answer := {"ugi": "ugiok", "isready": "readyok"}.get(line.strip()):
        print(answer, flush=True)
"""


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_pipes_carry_utf8_and_bare_line_feeds():
    script = "game Tachón\r\n\x1a\r\ngame classic\r\nperft 5\r\n".encode()  # Ctrl-Z would end a stream in text mode
    done = subprocess.run([NINEFOLD], input=script, capture_output=True, timeout=PATIENCE)
    assert done.stdout.count(b"error") == 1 and b" 15120" in done.stdout
    assert b"\r" not in done.stdout and (done.returncode, done.stderr) == (0, b"")


def test_the_brain_command_completes_a_five():
    stones = "".join(f"{x},7,1\r\n{2 * x},1,2\r\n" for x in range(4))
    script = f"START 15\r\nINFO timeout_turn 100\r\nBOARD\r\n{stones}DONE\r\n".encode()
    output = subprocess.check_output([Path(NINEFOLD).with_name("pbrain-ninefold")], input=script, timeout=PATIENCE)
    assert [line for line in output.splitlines() if not line.startswith(b"MESSAGE")] == [b"OK", b"4,7"]


def test_threads_search_every_kernel_and_stop_when_told():
    with Engine("--option", "Threads=3") as engine:
        for spec in ("ultimate", "gomoku", "L3 S4 N2 T3"):
            engine.send(f"game {spec}\ngo infinite")
            engine.until("info ")
            engine.send("isready")
            engine.until("readyok")
            engine.send("stop")
            engine.send(f"play {field(engine.until('bestmove')[-1], 'bestmove')}\nisready")
            assert not [line for line in engine.until("readyok") if line.startswith("error")]


@pytest.mark.parametrize("portable", ["0", "1"])
def test_dice_are_searched_by_both_builds(portable):
    script = "game triumph\nplay r6\ngo nodes 500\ngame tachon\nplay r3\ngo nodes 500\n"
    assert [line.split()[0] for line in replies(script, NINEFOLD_PORTABLE=portable)] == ["bestmove"] * 2


def test_the_engine_leaves_quietly_when_its_reader_has_gone():
    pipe = subprocess.PIPE
    with subprocess.Popen([NINEFOLD], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as engine:
        engine.stdout.close()
        engine.stdin.write(b"ugi\n")
        assert (engine.wait(PATIENCE), engine.stderr.read()) == (0, b"")


def test_a_crashing_engine_loses_and_what_it_started_goes_with_it(tmp_path):
    (folder := tmp_path / "mis años").mkdir()
    (folder / "crasher.py").write_text(CRASHER)
    crasher = ["--engine", "name=Ñu", f'cmd="{sys.executable}" -IS crasher.py']
    match = ["match", "--games", "2", "--out", "games.jsonl", "--each", "nodes=50", f"startup={PATIENCE}"]
    command = [NINEFOLD, *match, "--engine", "cmd=ninefold", *crasher]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0 and "Ñu".encode() in done.stdout, done.stderr
    games = [json.loads(line) for line in (folder / "games.jsonl").read_bytes().splitlines()[1:]]
    assert [(game["players"][game["result"] == "p1win"], game["reason"]) for game in games] == [("Ñu", "crash")] * 2
    pids, deadline = (folder / "pids").read_text().split(), time.monotonic() + PATIENCE
    assert len(pids) == 4
    while any(is_running(int(pid)) for pid in pids):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_crash_on_windows_is_named_by_its_code():
    assert describe_exit(3221225477) == "was ended by exception 0xC0000005"


def test_the_server_gives_its_page_and_has_a_worker_answer(tmp_path):
    client = build_opener(ProxyHandler({}))
    with ServerProcess(tmp_path) as server:
        url = server.url.replace("ws:", "http:")
        with client.open(url, timeout=PATIENCE) as page:
            assert b"<title>Ninefold" in page.read()
        body = json.dumps({"game": "classic", "moves": ["0,0", "0,1", "1,0", "1,1", "2,0"]}).encode()
        request = Request(f"{url}/api/position", body, {"Content-Type": "application/json"})
        with client.open(request, timeout=PATIENCE) as answer:
            assert json.load(answer)["view"]["over"] == {"winner": 0, "reason": "line"}
