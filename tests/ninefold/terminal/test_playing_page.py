"""The examples and lists in docs/playing.md."""

import re
import shlex
from pathlib import Path

from engine.registry import new_game
from ninefold.play.lessons import LESSONS
from ninefold.play.lineup import SEAT_WORDS, Lineup
from ninefold.play.looks import LOOKS
from ninefold.play.words import LANGUAGES
from ninefold.terminal import commands
from tests.ninefold.play.rig import SAMPLES, transcript

PAGE = (Path(__file__).parents[3] / "docs" / "playing.md").read_text(encoding="utf-8")


def test_the_command_lines_name_games_and_seats_that_fit():
    lines = re.findall(r"^\$ ninefold play (.+)", PAGE, re.MULTILINE)
    assert lines
    for line in lines:
        flags = commands.play.make_context("play", shlex.split(line)).params
        game = new_game(spec := " ".join(flags["spec"]) or "ultimate").restarted(flags["position"])
        game.play_words((flags["moves"] or "").split())
        assert len(Lineup.of(spec, game, flags["seats"]).seats) == game.teams


def test_the_script(home):
    script, words, output = re.search(r"\$ printf '(.*?)' \| ninefold (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert transcript(script.replace("\\n", "\n"), *words.split()) == output.splitlines()


def test_it_names_everything():
    flags = [flag for option in commands.play.params for flag in option.opts if flag.startswith("--")]
    files = [path.name for path in SAMPLES.iterdir()]
    assert {*flags, *files, *LESSONS, *LOOKS, *LANGUAGES, *SEAT_WORDS} <= set(re.findall(r"`([\w.-]+)", PAGE))
