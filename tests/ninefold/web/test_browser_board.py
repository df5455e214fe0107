"""The board in a stranger's page and in a report, each a single file that is opened from the disk."""

import json
import subprocess
from random import Random

import pytest

from engine.game import RESULT_WORDS
from engine.record import GameRecord
from engine.registry import new_game
from engine.view import view_of
from ninefold.arena.report.write import write_report
from ninefold.web.bundle import BOARD, IMPORT, bundle
from protocol.client.spawn import python_command

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need the extra `browser`").expect

NAMES = ["</script><img src=x onerror=document.title='run'>", "=1+2", "\x1b[31m[red]$title\n", "九つ\ud800"]
STRANGER = """<!doctype html><meta charset="utf-8">
<style>body { --tile: red; --team0: red; white-space: pre } svg, button, .cell, .grid { display: none }</style>
<div id="one" style="width: 400px"></div><div id="two" style="width: 300px"></div>"""


def after(spec, *moves):
    game = new_game(spec)
    game.play_words(moves)
    return game


def plain_view(game, **options):
    return json.loads(json.dumps(view_of(game, **options)))


def random_record(spec, opening=0, limit=200):
    """With an `opening`, from the position that so many moves have made."""
    game, rng = new_game(spec), Random(1)
    for _ in range(opening):
        game.play(game.random_move(rng))
    game = game.restarted(game.fen()) if opening else game
    while not game.over and len(game.history) < limit:
        game.play(game.random_move(rng))
    players, result = NAMES[: game.teams], RESULT_WORDS[game.result]
    return GameRecord(str(game.spec), players, game.history_words(), result, fen=game.start_fen)


@pytest.fixture
def opened(browser):
    """No script may fail, and nothing but the file may be asked for."""
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def opened(file, place=""):
        page.goto(file.as_uri() + place)
        return page

    yield opened
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    script = subprocess.run(python_command("ninefold.web.bundle"), capture_output=True, check=True).stdout
    file = tmp_path_factory.mktemp("stranger") / "page.html"
    file.write_text(f"{STRANGER}<script>{script.decode('ascii')}</script>")
    return file


def test_the_board_imports_nothing_from_outside_its_folder():
    imported = {found[3] for file in BOARD.parent.glob("*.js") for found in IMPORT.finditer(file.read_text("utf-8"))}
    assert {path.rpartition("/")[0] for path in imported} == {"."}


def test_a_strangers_page_plays_on_one_board_and_watches_another(opened, stranger):
    page, first = opened(stranger), plain_view(after("ultimate", "4,4"))
    page.evaluate(
        """view => {
            window.played = [];
            const words = { "{move} sends {team} to {area}": "<b>{move}</b>" };
            window.board = NinefoldBoard(one, view, { play: (move) => played.push(move), words });
            NinefoldBoard(two, view);
        }""",
        first,
    )
    expect(page.locator("#one .mark")).to_have_css("stroke", "rgb(11, 105, 183)")
    for board, note in ("#two", "3,3 sends x to 0,0–2,2"), ("#one", "<b>3,3</b>"):
        page.locator(f"{board} [data-move='3,3']").click(force=True)
        expect(page.locator(f"{board} .note")).to_have_text(note)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#one [aria-live]")).to_have_text("<b>4,3</b>")
    page.keyboard.press("Enter")
    assert page.evaluate("played") == ["3,3", "4,3"]
    page.evaluate("view => board.show(view)", plain_view(after("ultimate", "4,4", "3,3")))
    expect(page.locator("#one .picture .mark:not(.ghost)")).to_have_count(2)
    expect(page.locator("#two .picture .mark")).to_have_count(1)


def test_one_board_shows_every_family_in_turn(opened, stranger):
    page = opened(stranger)
    page.evaluate(
        """view => {
            window.played = [];
            window.board = NinefoldBoard(one, view, { play: (move) => played.push(move), roll: () => played.push("") });
        }""",
        plain_view(after("triumph")),
    )
    page.get_by_role("button", name="Roll").click()
    for game, move in (after("triumph", "r3"), "1,1"), (after("tachon", "r2"), "b"), (after("qubic"), "1,2,3"):
        page.evaluate("view => board.show(view)", plain_view(game))
        page.locator(f"[data-move='{move}']").click(force=True)
    assert page.evaluate("played") == ["", "1,1", "b", "1,2,3"]


def reported(folder, records, **options):
    (source := folder / "games.jsonl").write_text("".join(record.to_line() for record in records))
    write_report([source], None, folder / "report.html", overwrite=False, **options)
    return folder / "report.html"


def test_a_report_has_the_view_of_every_position(opened, tmp_path):
    specs = ["ultimate", "S2 N3 T3", "S2 N2 D3", "L5 S7 rule=renju", "triumph pressure=on", "tachon"]
    records = [random_record(spec, opening) for spec in specs for opening in (0, 12)]
    page = opened(reported(tmp_path, records, notation="a1"))
    views = page.evaluate(f"""() => {{
        const {{ data, movesOf, replayed }} = {bundle(BOARD.parents[3] / "arena/report/games.js")};
        const plies = (game) => [0, ...movesOf(game)].map((_, ply) => replayed(game, ply).view);
        return JSON.stringify(data.games.map(plies));
    }}""")
    for record, drawn in zip(records, json.loads(views), strict=True):
        game = new_game(record.game).restarted(record.fen)
        for move, view in zip([None, *record.moves], drawn, strict=True):
            game.play_words([move] if move else [])
            true = plain_view(game, a1=True) | {"legal": [], "dead": False}
            if true["family"] == "grid":
                true["events"] = []
                for each in true, view:
                    for items in each["marks"], each["blocks"], each["overview"]["blocks"]:
                        items.sort(key=lambda item: json.dumps(item, sort_keys=True))
            assert view == true


def test_every_game_of_a_report_is_found_and_drawn(opened, tmp_path, monkeypatch):
    specs = ["ultimate", "S4 T4", "qubic", "S2 N2 D4", "triumph", "tachon", "S16 N4 D4"]
    games = [*map(random_record, specs), GameRecord("chess", NAMES[:2], ["<b>"], "draw")]
    late = GameRecord("S3 N1", ["late", NAMES[1]], ["1,1", "0,0"], "p1win", "time")
    monkeypatch.setattr("ninefold.arena.report.viewer.REPLAYED_MOVES", 5000)
    page = opened(reported(tmp_path, [*games, *[random_record("cube")] * 300, late]), "#game-2")
    expect(page.locator("#heading")).to_contain_text("Game 2, S4 N1 T4")
    expect(page.locator("#found")).to_have_text("1 to 10 of 309")
    expect(page.locator("#seats span").first).to_have_text(f"x {NAMES[0]}")
    marks = page.locator("#board .picture .mark:not(.large)")
    triumph, tachon = (after(record.game, *record.moves) for record in games[4:6])
    counts = [(marks, len(record.moves)) for record in games[:4]]
    counts += [(page.locator("#board .piece:not(.gone)"), len(view_of(triumph)["pieces"]))]
    counts += [(page.locator("#board .crossed"), sum(map(sum, tachon.sizes)) - sum(map(sum, tachon.left)))]
    counts += [(page.locator("#board:visible"), 0)] * 2
    for number, (record, (drawn, count)) in enumerate(zip(games, counts, strict=True), 1):
        page.fill("#number", str(number))
        expect(drawn).to_have_count(count)
        page.click("#first")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#status")).to_contain_text(f"Move 1 of {len(record.moves)}: {record.moves[0]}")
    page.fill("#number", "")
    for name, label in ("player", "=1+2"), ("result", "engine lost"), ("reason", "time"):
        page.select_option(f"#{name}", label=label)
    expect(page.locator("#found")).to_have_text("1 to 1 of 1")
    expect(marks).to_have_count(2)
    expect(page.locator("#board .label")).to_have_text([*"012012"])
    expect(page.locator("#why")).to_contain_text("--all-boards")
    assert page.url.endswith("#game-309") and page.locator("img, b").count() == 0
