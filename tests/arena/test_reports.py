import base64
import csv
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from arena.report.write import write_report
from engine.errors import InputError
from engine.game import RESULT_WORDS
from engine.record import GameRecord
from engine.registry import new_game

SAMPLE = Path(__file__).with_name("samples") / "version1.jsonl"
NAMES = ["</script><img src=x onerror=document.title='run'>", "=1+2", "\x1b[31m[red]$title\n", "九つ\ud800"]
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def random_game(spec, players, limit=200):
    game, rng = new_game(spec), Random(1)
    while not game.over and len(game.history) < limit:
        game.play(game.random_move(rng))
    return GameRecord(str(game.spec), players[: game.teams], game.history_words(), RESULT_WORDS[game.result])


@pytest.fixture
def report(tmp_path):
    """Reports on games of every kind between players with awkward names, or on another file."""
    specs = ["ultimate", "S4 T4", "qubic", "S2 N2 D4", "triumph", "tachon", "S16 N4 D4"]
    records = [random_game(spec, NAMES) for spec in specs] + [GameRecord("chess", NAMES[:2], ["<b>"], "draw")]
    (tmp_path / "mixed.jsonl").write_text("".join(record.to_line() for record in records))

    def report(suffix, source=tmp_path / "mixed.jsonl"):
        write_report(source, None, tmp_path / f"report.{suffix}", overwrite=True)
        return (tmp_path / f"report.{suffix}").read_text("utf-8")

    return report


def test_every_format_gives_the_same_figures(report):
    games = [json.loads(line) for line in SAMPLE.read_text().splitlines()[1:]]
    points = sum(game["scores"][game["players"].index("new")] for game in games)
    document = json.loads(report("json", SAMPLE))
    assert (document["match"]["players"], document["match"]["points"]) == (["new", "old"], points)
    assert sum(index / 2 * count for index, count in enumerate(document["match"]["pairs"])) == points
    row = next(row for row in csv.DictReader(io.StringIO(report("csv", SAMPLE))) if row["name"] == "new")
    assert float(row["points"]) == float(row["against old"]) == points
    for text in (report("txt", SAMPLE), report("html", SAMPLE)):
        assert f"score {points / 6:.1%}" in text
        assert f"LLR {document['sprt']['llr']:.2f} (-2.94, 2.94), undecided" in text
    assert '<polyline class="trace"' in report("html", SAMPLE)


def test_names_stay_text(report):
    assert {row["name"] for row in json.loads(report("json"))["standings"]} == set(NAMES)
    assert "'=1+2" in [row["name"] for row in csv.DictReader(io.StringIO(report("csv")))]
    assert r"\x1b[31m[red]$title\n" in report("txt")
    assert "\x1b" not in report("txt") + report("csv") + report("html")
    assert "<img" not in report("html")


def test_a_pipe_gets_utf8_whatever_the_locale(arena):
    arena.environment["PYTHONIOENCODING"] = "ascii"
    arena.out.write_text(GameRecord("S3 N1", ["Zoë", "九"], [], "draw").to_line())
    assert "Zoë against 九" in arena.run("report games.jsonl").stdout


def test_the_page_loads_nothing_else(report):
    assert not re.search(r"https?:|<link|<script src|@import|url\(", report("html"))


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_the_viewer_draws_every_position_in_a_browser(report, tmp_path):
    drive = """<script>
    const marks = games.map((game, index) => {
      $("game").selectedIndex = index;
      $("game").onchange();
      const drawn = $("board").querySelectorAll(".mark:not([opacity]), text").length;
      $("first").click();
      $("forward").click();
      return `${drawn} ${$("status").textContent}`;
    });
    document.title = marks.join("|");
    </script>"""
    page = tmp_path / "driven.html"
    digest = base64.b64encode(hashlib.sha256(drive[8:-9].encode()).digest()).decode()
    page.write_text(report("html").replace("script-src ", f"script-src 'sha256-{digest}' ", 1) + drive)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --dump-dom" + " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    shown = re.search("<title>(.*?)</title>", dom)[1].split("|")
    games = [json.loads(line) for line in (tmp_path / "mixed.jsonl").read_text().splitlines()]
    assert [f"Move 1 of {len(game['moves'])}:" in line for game, line in zip(games, shown, strict=True)] == [True] * 8
    assert [int(line.split()[0]) for line in shown[:4]] == [len(game["moves"]) for game in games[:4]]


def test_a_report_replaces_nothing_unasked(tmp_path):
    out = tmp_path / "old.html"
    out.write_text("kept")
    for source, form, overwrite, complaint in [
        (SAMPLE, None, False, "--overwrite"),
        (SAMPLE, "pdf", True, "unknown format"),
        (out, None, True, "results file .* itself"),
        (tmp_path / "missing", None, True, "cannot read"),
    ]:
        with pytest.raises(InputError, match=complaint):
            write_report(source, form, out, overwrite)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(out, "kept")]
