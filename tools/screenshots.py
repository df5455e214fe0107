"""Take pictures of the terminal game. Needs Pillow and the font DejaVu Sans Mono.

python -m tools.screenshots                  # the manual's, into docs/images
python -m tools.screenshots --gallery DIR    # every game in every look, one sheet for each game
"""

import asyncio
import tempfile
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
from PIL import Image, ImageDraw, ImageFont
from rich.style import Style

from engine.game import A1, XY
from engine.limits import Limits
from engine.registry import new_game
from engine.session import Session
from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.local import PlayContext
from ninefold.play.looks import LOOKS
from ninefold.play.profile import Profile
from ninefold.terminal.app import TerminalApp
from ninefold.terminal.screens.frame import BaseScreen
from ninefold.terminal.screens.game import GameScreen
from ninefold.terminal.screens.lesson import LessonScreen
from ninefold.terminal.screens.menu import MenuScreen, screen_for

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
FONT_SIZE, WIDTH, HEIGHT = 20, 12, 24  # pixels; at this size the font's lines meet from cell to cell
BLOCKS = {"█": (0, HEIGHT), "▀": (0, HEIGHT // 2), "▄": (HEIGHT // 2, HEIGHT)}
MARGIN = 12


class Scene(NamedTuple):
    spec: str
    """Or `menu`, `learn` or `swap2`."""
    moves: int = 0
    """And then more, until it is the person's turn."""
    thoughtful: bool = False
    """Whether the engine makes them; otherwise they are random."""
    keys: tuple[str, ...] = ()


SCENES = {
    "menu": Scene("menu"),
    "leaderboard": Scene("menu", keys=("up", "enter")),
    "lesson": Scene("learn", keys=("n", "n", "enter")),
    "help": Scene("ultimate-cube", keys=("f1",)),
    "classic": Scene("classic", 4),
    "ultimate": Scene("ultimate", 44),
    "won": Scene("gomoku", 225),
    "meta": Scene("meta", 330),
    "gomoku": Scene("gomoku", 30),
    "renju": Scene("renju", 110),
    "study": Scene("renju", 24, thoughtful=True, keys=("s", "b", "b", "b", "right", "right", "right", "enter")),
    "study-ultimate": Scene("ultimate", 44, keys=("s", "b", "colon", "4")),
    "study-meta": Scene("meta", 330, keys=("s", "b")),
    "study-triumph": Scene("triumph", 30, thoughtful=True, keys=("s",)),
    "study-help": Scene("gomoku", keys=("s", "f1")),
    "swap2": Scene("swap2"),
    "cube": Scene("cube", 6),
    "qubic": Scene("qubic", 16),
    "ultimate-cube": Scene("ultimate-cube", 230),
    "tesseract": Scene("tesseract", 12),
    "four-teams": Scene("L3 S4 N2 T4", 130),
    "four-shapes": Scene("S4 T4", 8),
    "largest": Scene("S16 N4 D4", 2),
    "triumph": Scene("triumph pressure=on six=on", 40, thoughtful=True),
    "tachon": Scene("tachon size=2-5", 22),
    "tachon-large": Scene("tachon chars=10 size=5-8", 70),
}
LETTERED = "renju", "swap2"
PLAY = "ultimate", "toy"
STUDY = "study", "journal"
LOOKS_SHEET = ("meta", "toy"), ("triumph", "bowling"), ("tachon", "journal"), ("tesseract", "mission")


def first_screen(scene: Scene, context: PlayContext) -> BaseScreen:
    if scene.spec in ("menu", "learn"):
        return MenuScreen(context) if scene.spec == "menu" else LessonScreen()
    if scene.spec == "swap2":
        return GameScreen(context._replace(movetime=100).begin(Lineup("gomoku", ("hard", PERSON), swap2=True)))
    match = context.begin(Lineup(scene.spec, (PERSON, *["hard"] * (new_game(scene.spec).teams - 1))))
    session = Session()
    session.game = match.game
    session.set_option("Seed", "9")
    while not match.over and (len(match.game.history) < scene.moves or not match.my_turn or match.game.chance):
        thought = session.search(Limits(nodes=2000)).move if scene.thoughtful else None
        match.submit(match.game.random_move(context.rng) if thought is None else thought)
    return screen_for(context, match)


async def photograph(scene: Scene, look: str, language: str, size: tuple[int, int]) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        profile = Profile(Path(folder), Path(folder))
        profile.choose(look=look, language=language, notation=A1 if scene.spec in LETTERED else XY)
        app = TerminalApp(profile, partial(first_screen, scene, PlayContext(profile, Random(9))))
        async with app.run_test(size=size) as pilot:
            await pilot.press(*scene.keys)
            await pilot.pause(1)  # for the evaluation
            image = Image.new("RGB", (size[0] * WIDTH, size[1] * HEIGHT))
            for y, strip in enumerate(app.screen._compositor.render_strips()):
                cells = ((character, segment.style) for segment in strip for character in segment.text)
                for x, (character, style) in enumerate(cells):
                    image.paste(glyph(character, style or Style()), (x * WIDTH, y * HEIGHT))
        profile.flush()
    return image


@cache
def font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype("DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf", FONT_SIZE)


@cache
def glyph(character: str, style: Style) -> Image.Image:
    colour = style.color.get_truecolor().hex if style.color and not style.color.is_default else "#cccccc"
    ground = style.bgcolor.get_truecolor().hex if style.bgcolor and not style.bgcolor.is_default else "#000000"
    colour, ground = (ground, colour) if style.reverse else (colour, ground)
    image = Image.new("RGB", (WIDTH, HEIGHT), ground)
    if character in BLOCKS:
        image.paste(colour, (0, BLOCKS[character][0], WIDTH, BLOCKS[character][1]))
    else:
        ImageDraw.Draw(image).text((0, 0), character, colour, font(bool(style.bold)))
    return image


def sheet(images: list[Image.Image]) -> Image.Image:
    """Four pictures, two by two."""
    width, height = images[0].width + MARGIN, images[0].height + MARGIN
    whole = Image.new("RGB", (2 * width - MARGIN, 2 * height - MARGIN), "grey")
    for place, image in enumerate(images):
        whole.paste(image, (place % 2 * width, place // 2 * height))
    return whole


@click.command(help=__doc__)
@click.option("--gallery", type=click.Path(file_okay=False, path_type=Path))
@click.option("--language", default="en")
@click.option("--size", type=(int, int), default=(80, 24), metavar="COLUMNS ROWS")
@click.argument("names", nargs=-1, type=click.Choice(SCENES))
def main(gallery: Path | None, language: str, size: tuple[int, int], names: tuple[str, ...]) -> None:
    def take(name: str, look: str) -> Image.Image:
        return asyncio.run(photograph(SCENES[name], look, language, size))

    (gallery or IMAGES).mkdir(parents=True, exist_ok=True)
    if gallery:
        for name in names or SCENES:
            sheet([take(name, look) for look in LOOKS]).save(gallery / f"{name}.png")
    elif names:
        raise click.UsageError("scenes are chosen only for a --gallery")
    else:
        looks = sheet([take(*each) for each in LOOKS_SHEET])
        for name, image in (("play", take(*PLAY)), ("study", take(*STUDY)), ("looks", looks)):
            image.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
