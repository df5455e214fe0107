"""The four looks. A look is colours, borders and glyphs; it changes no layout and no behaviour."""

from typing import NamedTuple

from ninefold.play.words import N_


class Look(NamedTuple):
    name: str
    dark: bool
    page: str
    panel: str
    ink: str
    faint: str
    accent: str
    """Titles, keys and the cursor."""
    tile: str
    """Behind a cell."""
    rule: str
    """The lines of a board."""
    allowed: str
    preview: str
    """Behind the area that the move under the cursor would send the next team to."""
    winning: str
    teams: tuple[str, str, str, str]
    marks: str
    """One glyph for each team: a cross, a circle, a triangle and a square."""
    solid: bool
    """Whether large marks are filled."""
    dots: str
    """An empty cell that is allowed, and one that is previewed."""
    pip: str
    lock: str
    frame: str
    """Four corners in reading order, then the horizontal and the vertical."""
    thin: str
    heavy: str
    """Lines within and between blocks: horizontal, vertical, crossing."""


# fmt: off
LOOKS = {
    "toy": Look(
        N_("Toy Block Table"), dark=False,
        page="#f1dfbd", panel="#e3c592", ink="#3d2b17", faint="#7d6340", accent="#8a3f0c",
        tile="#fdf7e8", rule="#a9793f", allowed="#ffe680", preview="#c3efd2", winning="#ffd83d",
        teams=("#d12f2f", "#1d5fd0", "#19803a", "#8a3ac2"), marks="✘●▲■", solid=True,
        dots="·▫", pip="●", lock="▣", frame="╭╮╰╯─│", thin="─│┼", heavy="━┃╋",
    ),
    "bowling": Look(
        N_("Retro Bowling Scoreboard"), dark=True,
        page="#14102b", panel="#2a1f55", ink="#fff1cf", faint="#a596d6", accent="#ffc533",
        tile="#0a0818", rule="#b8509c", allowed="#44357f", preview="#4a4212", winning="#7a5c00",
        teams=("#ff6b5e", "#3ee6e0", "#a6f04d", "#ff9df0"), marks="XO▲■", solid=True,
        dots="∙▫", pip="◉", lock="★", frame="╔╗╚╝═║", thin="─│┼", heavy="═║╬",
    ),
    "journal": Look(
        N_("Stamp Journal"), dark=False,
        page="#f4f1ea", panel="#e0dacb", ink="#2b2f3a", faint="#6c6f78", accent="#27506e",
        tile="#fffdf8", rule="#8d9bb0", allowed="#d3ecd0", preview="#fbefb9", winning="#ffe97a",
        teams=("#b3263a", "#23408e", "#1f6f54", "#95590c"), marks="✗○△□", solid=False,
        dots="·∘", pip="•", lock="✓", frame="┌┐└┘╌╎", thin="┄┆·", heavy="─│┼",
    ),
    "mission": Look(
        N_("Mission Control"), dark=True,
        page="#06100f", panel="#0f2624", ink="#c5f5e4", faint="#5fa08f", accent="#45f0a8",
        tile="#081917", rule="#2a7563", allowed="#134a3c", preview="#38295f", winning="#665a0c",
        teams=("#ffb02e", "#55d4ff", "#ff7ab6", "#f2f2f2"), marks="✕◎△▣", solid=False,
        dots="·⋄", pip="◆", lock="◈", frame="┏┓┗┛━┃", thin="╌╎+", heavy="━┃╋",
    ),
}
# fmt: on
DEFAULT_LOOK = "toy"
