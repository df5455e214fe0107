"""The menu: a list of games on the left, and the chosen one's settings on the right."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from engine.game import A1, NOTATIONS, XY
from engine.registry import new_game
from ninefold.play.draft import GAMES, LABELS, SWITCH, WORDS, Draft, Value
from ninefold.play.lineup import SEAT_WORDS, Lineup, seat_name
from ninefold.play.local import PlayContext
from ninefold.play.looks import LOOKS
from ninefold.play.match import Match
from ninefold.play.narration import Remark
from ninefold.play.opening import PLAYERS
from ninefold.play.study import Study
from ninefold.play.words import LANGUAGES, N_, _
from ninefold.terminal.screens.frame import BaseScreen, Key, KeyBar, StatusBar, TitleBar
from ninefold.terminal.screens.game import GameScreen
from ninefold.terminal.screens.lesson import LessonScreen
from ninefold.terminal.screens.pages import LeaderboardScreen
from ninefold.terminal.screens.rows import MenuRow, Rows
from ninefold.terminal.screens.study import StudyScreen

T = TypeVar("T")
NOTATION_NAMES = {XY: "7,7", A1: "h8"}


class Entry(NamedTuple):
    """A line of the list. One without `open` is a heading."""

    label: str
    about: str = ""
    open: Callable[[], object] | None = None
    lineup: Lineup | None = None
    """What its settings start from, if it has any."""


def turning(choices: Sequence[T], current: T, choose: Callable[[T], None]) -> Callable[[int], None]:
    return lambda step: choose(choices[(choices.index(current) + step) % len(choices)])


def screen_for(context: PlayContext, match: Match | None = None) -> BaseScreen:
    """That of a game or a study, or else the menu. They lead to each other through this."""
    if match is None:
        return MenuScreen(context)
    return (StudyScreen if isinstance(match, Study) else GameScreen)(match, partial(screen_for, context))


class MenuScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open"), Binding("s,S", "study")]

    def __init__(self, context: PlayContext) -> None:
        super().__init__()
        self.context = context
        self.entries = self._entries()
        self.games = Rows(self._game_rows, self._load, self.action_open)
        self.form = Rows(self._form_rows)
        self.games.id, self.form.id = "games", "form"
        self.games.cursor = 1
        self.draft = self._draft()

    def _entries(self) -> list[Entry]:
        profile, recent = self.context.profile, []
        if kept := profile.unfinished():
            recent.append(Entry(N_("Unfinished game"), kept.spec, lambda: self._play(self.context.resume(kept))))
        if last := profile.settings.last:
            recent.append(Entry(N_("Last settings"), last.spec, self._begin, last))
        return [
            *([Entry(N_("Continue")), *recent] if recent else []),
            Entry(N_("New game")),
            *(Entry(*texts, self._begin, Lineup.of(spec, new_game(spec))) for spec, texts in GAMES.items()),
            Entry(N_("More")),
            Entry(N_("Lessons"), N_("Learn the allowed area, depth and dimensions."), self._learn),
            Entry(N_("Leaderboard"), N_("Your record at Triumph against the engine."), self._rank),
        ]

    @property
    def entry(self) -> Entry:
        return self.entries[self.games.cursor]

    def compose(self) -> ComposeResult:
        yield TitleBar(lambda: (_("Choose a game"), self.draft.spec if self.draft else ""))
        yield Horizontal(self.games, self.form)
        yield StatusBar(lambda: (Remark(None, ""), _(self.entry.about)))
        yield KeyBar(self._keys)

    def _keys(self) -> list[Key]:
        return [
            Key("Enter", _("start"), "enter"),
            Key("↑↓", _("choose"), "down"),
            Key("←→", _("change"), "right"),
            *[Key("S", _("study"), "s")] * (self.draft is not None),
            Key("Tab", _("games or settings"), "tab"),
        ]

    def _game_rows(self) -> list[MenuRow]:
        return [MenuRow(_(entry.label), heading=entry.open is None) for entry in self.entries]

    def _form_rows(self) -> list[MenuRow]:
        profile, rows = self.context.profile, []
        if draft := self.draft:
            settings = {name: self._setting(draft, name, choices) for name, choices in draft.settings()}
            players = [settings.pop("series")] if "series" in settings else []
            players += [self._setting(draft, "swap2", SWITCH)] if draft.may_swap else []
            players += [self._seat(draft, team) for team in range(0 if draft.series else draft.teams)]
            rows = [
                MenuRow(_("Rules"), heading=True),
                *settings.values(),
                MenuRow(_("Players"), heading=True),
                *players,
            ]
        sound, look, notation = profile.settings.sound, profile.settings.look, profile.settings.notation
        lettered = self.draft is None or new_game(self.draft.spec).a1_width is not None
        spell = turning(NOTATIONS, notation, lambda notation: profile.choose(notation=notation))
        speak = turning(list(LANGUAGES), profile.language, lambda language: profile.choose(language=language))
        return [
            *rows,
            MenuRow(_("Preferences"), heading=True),
            MenuRow(_("Look"), _(LOOKS[look].name), turning(list(LOOKS), look, self.app.set_look)),
            MenuRow(_("Language"), LANGUAGES[profile.language], speak),
            *[MenuRow(_("Coordinates"), NOTATION_NAMES[notation], spell)] * lettered,
            MenuRow(_("Sound"), _(WORDS[SWITCH[sound]]), lambda _step: profile.choose(sound=not sound)),
        ]

    def _setting(self, draft: Draft, name: str, choices: Sequence[Value]) -> MenuRow:
        value = draft.values[name]
        shown = _(WORDS[value]) if value in WORDS else str(value)
        return MenuRow(_(LABELS[name]), shown, turning(choices, value, partial(draft.change, name)))

    def _seat(self, draft: Draft, team: int) -> MenuRow:
        seat, label = draft.seats[team], _("{mark} is played by").format(mark=self.form.look.marks[team])
        if draft.swap2:
            label = _(PLAYERS[team])
        return MenuRow(label, seat_name(seat), turning(list(SEAT_WORDS), seat, partial(draft.seats.__setitem__, team)))

    def _draft(self) -> Draft | None:
        return Draft(self.entry.lineup) if self.entry.lineup else None

    def _load(self) -> None:
        self.draft, self.form.cursor = self._draft(), 0
        self.redraw()

    def on_rows_changed(self) -> None:
        self.redraw()

    def action_open(self) -> None:
        if self.entry.open:
            self.entry.open()

    def action_leave(self) -> None:
        self.games.focus()

    def _begin(self) -> None:
        if self.draft:
            self._play(self.context.begin(self.draft.lineup()))

    def _play(self, match: Match) -> None:
        self.app.switch_screen(screen_for(self.context, match))

    def action_study(self) -> None:
        if self.draft:
            self._play(Study(self.context, new_game(self.draft.spec, self.context.rng)))

    def _learn(self) -> None:
        self.app.push_screen(LessonScreen())

    def _rank(self) -> None:
        self.app.push_screen(LeaderboardScreen(self.context.profile.leaderboard()))
