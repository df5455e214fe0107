import csv
import io
import json
import re
from pathlib import Path
from random import Random

import pytest

from engine.errors import InputError
from engine.game import RESULT_WORDS
from engine.record import GameRecord
from engine.registry import new_game
from ninefold.arena.fingerprints import CORE
from ninefold.arena.report.summary import MAX_SPECS, summarise
from ninefold.arena.report.write import write_report
from ninefold.arena.stats.tally import MAX_PLAYERS
from ninefold.records.results import Header

SAMPLE = Path(__file__).with_name("samples") / "version1.jsonl"
NAMES = ["</script><img src=x onerror=document.title='run'>", "=1+2", "\x1b[31m[red]$title\n", "九つ\ud800"]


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
        write_report([source], None, tmp_path / f"report.{suffix}", overwrite=True)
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
    assert not re.search(r"https?:(?!//www.w3.org/2000/svg\")|<link|<script src|@import|url\(", report("html"))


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
    assert not any(summarise([path])[0].standings.duel.pairs)
    path.write_text(header + first + header.replace('"settings"', '"extends":true,"settings"') + second)
    assert sum(summarise([path])[0].standings.duel.pairs) == 1


def run_of(*prints, result="p1win"):
    """A run of one game, which was extended for each of `bot`'s fingerprints after the first."""
    settings = {"game": "S3 N1", "engines": [{"name": "bot"}, {"name": "rival"}]}
    headers = [Header(settings, None, bool(n), None, {"bot": each} if each else {}) for n, each in enumerate(prints)]
    return "".join(entry.to_line() for entry in (*headers, GameRecord("S3 N1", ["bot", "rival"], [], result)))


OLD, NEW, THIRD = ({"bot.py": digest} for digest in "123")


@pytest.mark.parametrize(
    ("runs", "games"),
    [
        ([[OLD], [NEW], [OLD], [THIRD], [NEW]], {"bot": 2, "bot (2)": 2, "bot (3)": 1}),
        ([[OLD], [OLD | {"big.nnue": "1"}], [{"renamed.py": "1"}]], {"bot": 1, "bot (2)": 1, "bot (3)": 1}),
        ([[OLD], [NEW], [THIRD], [OLD, NEW]], {"bot": 3, "bot (2)": 1}),
        ([[None], [OLD], [None, OLD], [None, NEW]], {"bot": 3, "bot (2)": 1}),
        ([[OLD], [OLD | {CORE: "1"}], [OLD], [OLD | {CORE: "2"}]], {"bot": 3, "bot (2)": 1}),
    ],
)
def test_engines_of_one_name_are_rated_apart_if_their_fingerprints_differ(tmp_path, runs, games):
    paths = [tmp_path / f"{number}.jsonl" for number in range(len(runs))]
    for path, prints in zip(paths, runs, strict=True):
        path.write_text(run_of(*prints))
    (joined := tmp_path / "joined.jsonl").write_text("".join(path.read_text() for path in paths))
    for files in paths, [joined]:
        [division] = summarise(files)
        assert {row.name: row.total.games for row in division.standings.rows} == games | {"rival": len(runs)}


def test_a_report_says_why_it_parts_an_engine_and_joins_it_when_told(arena):
    arena.out.write_text(run_of(OLD))
    (arena.folder / "later.jsonl").write_text(run_of(NEW, result="draw"))
    files = "report games.jsonl later.jsonl"
    parted = arena.run(files, "--format html")
    assert "bot differs from one run to another (bot.py)" in parted.stderr and "--same-engine bot" in parted.stderr
    assert "bot (2) is not the bot of an earlier run" in parted.stdout and '"bot (2)"' in parted.stdout
    joined = arena.run(files, "--same-engine bot")
    assert "bot against rival: 1 won, 1 drawn" in joined.stdout and not joined.stderr
    assert "did you mean bot?" in arena.error("report games.jsonl --same-engine bott")


def test_too_many_players_or_games_are_refused_by_the_stated_limits(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "reports.md").read_text("utf-8")
    for limit, records in (
        (f"{MAX_PLAYERS}", (GameRecord("S3 N1", ["a", str(n)], [], "draw") for n in range(MAX_PLAYERS))),
        (f"{MAX_SPECS:,}", (GameRecord(f"S{n}", ["a", "b"], [], "none") for n in range(MAX_SPECS + 1))),
    ):
        (path := tmp_path / "many.jsonl").write_text("".join(record.to_line() for record in records))
        with pytest.raises(InputError, match=f"more than {limit} different"):
            summarise([path])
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
        write_report([path], None, out := tmp_path / "page.html", True, title="Spring <cup>", diagnostics=diagnostics)
        pages.append(out.read_text())
    assert all(text in pages[0] for text in ("<h1>Spring &lt;cup&gt;", "2026-03-01", "4711", "40/60", "big.nnue"))
    assert [("/srv" in page, "Traceback" in page, "ann.jsonl" in page) for page in pages] == [
        (False, False, False),
        (True, True, False),
    ]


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
            write_report([source], form, out, overwrite)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(out, "kept")]
