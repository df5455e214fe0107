"""A rebuilt or edited engine's games are not pooled with its old ones."""

import contextlib
import json
import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from engine.errors import InputError
from ninefold.arena import fingerprints
from ninefold.arena.fingerprints import Fingerprint
from ninefold.arena.referee import Referee
from ninefold.arena.schedule import Schedule
from protocol.client.settings import parse_settings

EXAMPLE = Path(__file__).parents[3] / "examples" / "random_engine.py"
BOT = ["--engine", f"cmd={shlex.quote(sys.executable)} -S bot.py", "nodes=1", "startup=120"]
MATCH = "match --out games.jsonl --quiet", BOT, BOT, "name=other"


def edit(path):
    path.write_text(path.read_text() + "# edited\n")


def test_an_edited_engine_stops_a_run_until_the_user_vouches_for_it(arena):
    bot = Path(shutil.copy(EXAMPLE, arena.folder / "bot.py"))
    arena.run(*MATCH, "--rounds 2")
    header, first, *_ = arena.out.read_text().splitlines(keepends=True)
    assert json.loads(header)["fingerprints"]["bot"]["id name"] == "Random"
    arena.out.write_text(header + first)
    edit(bot)
    refusal = arena.error(*MATCH, "--rounds 2 --resume --same-engine other")
    assert "engine bot has changed since it played (bot.py)" in refusal and refusal.endswith("add --same-engine bot")
    assert arena.out.read_text() == header + first
    arena.run(*MATCH, "--rounds 2 --resume --same-engine bot --same-engine other")
    arena.run(*MATCH, "--rounds 3 --extend")
    assert [game["number"] for game in arena.games()] == list(range(1, 7))


def test_a_file_without_fingerprints_resumes_and_has_them_from_then_on(arena):
    bot = Path(shutil.copy(EXAMPLE, arena.folder / "bot.py"))
    plan, _ = arena.parse(*MATCH, "--sprt --seed 1")
    [game] = arena.referee(*MATCH, "--rounds 1 --seed 1")[:1]
    arena.out.write_text(f"{plan.header().to_line()}{json.dumps(game)}\n")
    run = arena.start(*MATCH, "--sprt --resume")
    arena.wait_for(lambda: len(arena.games()) > 1)
    run.terminate()
    run.communicate()
    arena.out.write_text("".join(arena.out.read_text().splitlines(keepends=True)[:4]))
    bot.write_text(bot.read_text().replace("name Random", "name Random 2"))
    assert "engine bot has changed since it played (bot.py, id name)" in arena.error(*MATCH, "--sprt --resume")


def test_an_engine_that_changes_during_a_run_is_not_started_again(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    bot = Path(shutil.copy(EXAMPLE, "bot.py"))
    bot.write_text(
        f"{bot.read_text()}\n".replace("import sys", "import sys\nprint(random.random(), file=open('log', 'a'))")
    )
    Path("log").touch()
    schedule = Schedule(arena.parse(*MATCH, "--each args=log")[0])
    with contextlib.closing(Referee()) as referee:
        found = referee.try_engines(schedule.trial()).fingerprints
        stored, schedule.code = fingerprints.settle([found], {}, (), is_cluster=False)
        assert "bot.py" in stored["bot"] and "log" not in stored["bot"]
        referee.close()
        assert referee.play(schedule.job(1)).reason == "rules"
        edit(bot)
        assert referee.play(schedule.job(2)).reason == "rules"  # by the processes that were running already
        referee.close()
        with pytest.raises(
            InputError, match=r"engine bot is not what it was .*\(bot.py\).* --resume --same-engine bot"
        ):
            referee.play(schedule.job(3))


@pytest.mark.skipif(sys.platform == "win32", reason="a program is known by its suffix there")
@pytest.mark.parametrize(
    ("words", "code", "rest"),
    [
        (["cmd=./bot"], "bot", ""),
        (["cmd=bot", "dir=."], "bot", ""),
        (["cmd=bot"], "bin/bot", ""),
        (["cmd=python -u bot.py"], "bot.py", ""),
        (["cmd=python", "args=main.py", "dir=pack"], "pack/main.py", ""),
        (["cmd=bin/python bot.py"], "bot.py", "bin/python"),
        (["cmd=python -m pack.main"], "pack/main.py", ""),
        (["cmd=./bot --book=book missing", "option.evalfile=net"], "bot net", "book"),
        (["cmd=./bot bin/bot", "option.Book=book"], "bot", "bin/bot book"),
    ],
)
def test_the_files_that_an_engines_settings_name(tmp_path, monkeypatch, words, code, rest):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    files = [Path(name) for name in ("bot", "bot.py", "book", "net", "bin/bot", "bin/python", "pack/main.py")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.touch(0o755)
    engine, noticed = parse_settings(words), {True: set(), False: set()}
    for is_code, names in noticed.items():
        for file in files:
            before = fingerprints.digests(engine, is_code)
            os.utime(file)
            assert fingerprints.digests(engine, is_code) == before
            edit(file)
            if fingerprints.digests(engine, is_code) != before:
                names.add(str(file))
    assert noticed == {True: set(code.split()), False: set(rest.split())}


def test_ninefold_is_known_by_its_core_and_networks_and_not_by_its_stub():
    own = fingerprints.parts(parse_settings([]))
    assert {file.suffix for part in own for file in part.files} >= {".py", ".nnue"} and all(part.files for part in own)
    stub = shutil.which("ninefold", path=sysconfig.get_path("scripts"))
    assert fingerprints.parts(parse_settings([f"cmd={stub}"])) == own


def test_workers_must_have_the_same_engine_but_each_may_build_its_core():
    def worker(script, core):
        return {"a": Fingerprint({"bot.py": script, fingerprints.CORE: core}, {"id name": "A", "log": core})}

    stored, code = fingerprints.settle([worker("1", "1"), worker("1", "2")], {}, (), is_cluster=True)
    assert (stored, code) == ({"a": {"bot.py": "1", "id name": "A"}}, {"a": {"bot.py": "1"}})
    stale = [worker("1", "1"), worker("2", "1")]
    with pytest.raises(InputError, match=r"engine a differs from one worker to another \(bot.py\)"):
        fingerprints.settle(stale, {}, (), is_cluster=True)
    assert fingerprints.settle(stale, stored, ["a"], is_cluster=True) == (stored, {})
