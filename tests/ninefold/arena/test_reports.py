import base64
import csv
import hashlib
import html
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from engine.errors import InputError
from engine.game import RESULT_WORDS
from engine.record import GameRecord
from engine.registry import new_game
from ninefold.arena.report.frames import frames
from ninefold.arena.report.summary import MAX_SPECS, summarise
from ninefold.arena.report.write import write_report
from ninefold.arena.stats.tally import MAX_PLAYERS
from ninefold.records.replay import load
from ninefold.records.results import Header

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


def test_the_headline_the_csv_and_the_plot_give_one_interval(report):
    match = json.loads(report("json", SAMPLE))["match"]
    row = next(row for row in csv.DictReader(io.StringIO(report("csv", SAMPLE))) if row["name"] == "new")
    figures = [float(row[name]) for name in ("elo", "elo_margin", "rating", "margin")]
    assert figures == pytest.approx([match["elo"], match["margin"], match["elo"] / 2, match["margin"] / 2], abs=0.01)
    interval = f"{match['elo']:+.1f} +/- {match['margin']:.1f}"
    assert f"Elo {interval}" in report("txt", SAMPLE) and f"<title>{interval}</title>" in report("html", SAMPLE)


def test_several_files_are_one_report_with_a_table_for_each_game(arena):
    deals = [f"tachon x=1,2,{n} o=3,3,3" for n in (3, 4)]
    records = [GameRecord(spec, ["new", "old"], [], "p2win") for spec in ("qubic", "Classic", *deals)]
    arena.out.write_text("".join(record.to_line() for record in records))
    files = "report", [SAMPLE, SAMPLE], "games.jsonl"
    document = json.loads(arena.run(*files, "--format json").stdout)
    assert [(each["game"][:6], each["games"], each["repeats"]) for each in document["specs"]] == [
        ("S3 N1", 13, 6),
        ("S4 N1 ", 1, 0),
        ("tachon", 2, 0),
    ]
    assert (document["games"], len(document["standings"]), "match" in document) == (16, 6, False)
    rows = list(csv.DictReader(io.StringIO(arena.run(*files, "--format csv").stdout)))
    assert [(row["rank"], row["name"]) for row in rows if row["game"] == "S4 N1 D3"] == [("1", "old"), ("2", "new")]
    assert re.findall(r"^\d+ games? of \w+", arena.run(*files).stdout, re.MULTILINE) == [
        "13 games of S3",
        "1 game of S4",
        "2 games of tachon",
    ]
    assert "only the file" in arena.error(*files, "--format psq") and "for html" in arena.error(*files, "--title x")


def test_a_round_is_not_paired_with_one_of_another_run(tmp_path):
    header, first, second = SAMPLE.read_text().splitlines(keepends=True)[:3]
    (path := tmp_path / "joined.jsonl").write_text(header + first + header + second)
    assert not any(summarise(path).standings.duel.pairs)
    path.write_text(header + first + header.replace('"settings"', '"extends":true,"settings"') + second)
    assert sum(summarise(path).standings.duel.pairs) == 1


def test_too_many_players_or_games_are_refused_by_the_stated_limits(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "reports.md").read_text("utf-8")
    for limit, records in (
        (f"{MAX_PLAYERS}", (GameRecord("S3 N1", ["a", str(n)], [], "draw") for n in range(MAX_PLAYERS))),
        (f"{MAX_SPECS:,}", (GameRecord(f"S{n}", ["a", "b"], [], "none") for n in range(MAX_SPECS + 1))),
    ):
        (path := tmp_path / "many.jsonl").write_text("".join(record.to_line() for record in records))
        with pytest.raises(InputError, match=f"more than {limit} different"):
            summarise(path)
        assert f"| {limit} |" in page


def test_the_page_tells_how_the_run_was_played_and_keeps_private_things_until_asked(tmp_path):
    engines = [{"name": "a", "tc": "40/60", "cmd": ["/srv/ann/bot"], "option.evalfile": "/srv/ann/big.nnue"}]
    header = Header({"game": "S3 N1", "engines": engines, "seed": 4711}, "2026-03-01T10:00:00Z")
    lines = ["Traceback (most recent call last):", '  File "/srv/ann/bot.py"']
    crash = {"offender": 0, "detail": "printed /srv/ann", "output": lines, "stderr": lines, "number": 1}
    record = GameRecord("S3 N1", ["a", "b"], [], "p2win", "crash", **crash)
    (path := tmp_path / "ann.jsonl").write_text(header.to_line() + record.to_line())
    pages = []
    for diagnostics in (False, True):
        write_report(path, None, out := tmp_path / "page.html", True, title="Spring <cup>", diagnostics=diagnostics)
        pages.append(out.read_text())
    assert all(text in pages[0] for text in ("<h1>Spring &lt;cup&gt;", "2026-03-01", "4711", "40/60", "big.nnue"))
    assert [("/srv" in page, "Traceback" in page, "ann.jsonl" in page) for page in pages] == [
        (False, False, False),
        (True, True, False),
    ]


@pytest.mark.parametrize("spec", ["ultimate", "S2 N3 T3", "S2 N2 D3", "L5 S7 rule=renju", "triumph", "tachon"])
def test_the_frames_add_up_to_the_view_of_every_position(spec):
    def present(picture):
        return {key: value for key, value in picture.items() if value is not None and key != ("mover",)}

    game, moves = load(random_game(spec, NAMES))
    picture = {}
    for ply, frame in enumerate(list(frames(game.copy(), moves))):
        game.set_history(moves[:ply])
        picture |= frame
        assert present(picture) == present(next(frames(game, [])))


def in_browser(page, script, folder):
    """What a script returns, which is run at the end of the page."""
    drive = f"document.title = JSON.stringify((() => {{{script}}})());"
    digest = base64.b64encode(hashlib.sha256(drive.encode()).digest()).decode()
    driven = folder / "driven.html"
    driven.write_text(page.replace("script-src ", f"script-src 'sha256-{digest}' ", 1) + f"<script>{drive}</script>")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --dump-dom" + " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *flags.split(), f"--user-data-dir={folder / 'profile'}", driven.as_uri() + "#game-2"]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_every_game_is_found_and_drawn_in_a_browser(report, tmp_path, monkeypatch):
    source, late = tmp_path / "mixed.jsonl", GameRecord("S3 N1", ["late", NAMES[1]], ["1,1", "0,0"], "p1win", "time")
    games = [json.loads(line) for line in source.read_text().splitlines()]
    source.write_text(source.read_text() + random_game("cube", NAMES).to_line() * 300 + late.to_line())
    monkeypatch.setattr("ninefold.arena.report.viewer.REPLAYED_MOVES", 5000)
    script = """
    const choose = (id, value) => { $(id).value = value; $("filters").oninput(); };
    const named = (id, text) => choose(id, [...$(id).options].find((option) => option.text === text).value);
    const marks = () => $("board").querySelectorAll(".mark").length;
    const linked = $("heading").textContent;
    const drawn = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => {
      choose("number", number);
      const count = marks();
      $("first").click();
      $("forward").click();
      return [count, $("status").textContent];
    });
    choose("number", "");
    const all = $("found").textContent;
    named("player", "=1+2");
    named("result", "engine lost");
    named("reason", "time");
    const axes = [...$("board").querySelectorAll(".axis")].map((label) => label.textContent).sort().join("");
    return { linked, drawn, all, late: [$("found").textContent, location.hash, marks(), axes, $("why").textContent] };
    """
    shown = in_browser(report("html"), script, tmp_path)
    assert shown["linked"].startswith("Game 2, S4 N1 T4") and shown["all"] == "1 to 10 of 309"
    assert [status.split(":")[0] for _, status in shown["drawn"]] == [f"Move 1 of {len(g['moves'])}" for g in games]
    assert [count for count, _ in shown["drawn"][:4]] == [len(game["moves"]) for game in games[:4]]
    assert shown["late"][:4] == ["1 to 1 of 1", "#game-309", 2, "001122"] and "--all-boards" in shown["late"][4]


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
