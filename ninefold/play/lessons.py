"""The three lessons, and a pupil's way through them. The game itself judges what is legal."""

from typing import NamedTuple

from engine.game import Move
from engine.grid.game import GridGame
from engine.grid.spec import parse_spec
from engine.grid.view import offer
from ninefold.play.narration.grid import GridNarrator, stretch
from ninefold.play.words import N_, _


class Demo(NamedTuple):
    spec: str
    fen: str | None
    text: str
    frames: tuple[tuple[str, str], ...]
    """Each move, and what is said once it is made."""


class Exercise(NamedTuple):
    spec: str
    fen: str
    text: str
    answers: tuple[str, ...]
    """Empty if every legal move is right."""
    wrong: str
    """May name the `move`, and the `area` that it would allow next."""
    right: str


class Lesson(NamedTuple):
    title: str
    steps: tuple[Demo | Exercise, ...]


AREA = Lesson(
    N_("The allowed area"),
    (
        Demo(
            "ultimate",
            None,
            N_("The board has nine blocks of nine cells. The cell that you take picks the other side's block."),
            (
                ("4,4", N_("A centre cell sends them to the centre block.")),
                ("3,3", N_("A top left cell sends them to the top left block.")),
                ("2,1", N_("A cell on the right sends them to the block on the right.")),
            ),
        ),
        Exercise(
            "ultimate",
            "9/9/9/5x3/9/9/9/9/9 o 5,3",
            N_("They took the top right cell of a block. Answer anywhere in the block that they sent you to."),
            (),
            N_("A top right cell sends you to the top right block."),
            N_("Yes: that block is the allowed area."),
        ),
        Exercise(
            "ultimate",
            "9/9/9/9/4x4/9/9/9/9 o 4,4",
            N_("Now send them to the bottom left block."),
            ("3,5",),
            N_("{move} would send them to {area}. For the bottom left block, take the bottom left cell of yours."),
            N_("Yes. Every move is two choices: your cell, and their block."),
        ),
        Demo(
            "ultimate",
            "o8/1o7/9/3x5/4x4/9/9/9/9 x 1,1",
            N_("Three in a row win a block, and nobody plays in it again."),
            (
                ("5,5", N_("The centre block is won.")),
                ("7,7", N_("This points to it, but it is closed. So the next move is free.")),
                ("0,8", N_("A free move may go to any open cell.")),
            ),
        ),
        Exercise(
            "ultimate",
            "9/9/9/3x5/4x4/5x3/9/9/8x o 8,8",
            N_("The centre block is closed. Give them a free move."),
            ("7,7",),
            N_("{move} would send them to {area}, which is open. Take the cell that points to the closed block."),
            N_("Yes. In a real game, think twice: a free move is a gift."),
        ),
    ),
)
DEPTH = Lesson(
    N_("Depth"),
    (
        Demo(
            "ultimate",
            "x2x5/x2x5/x2x2xx1/1o7/4o4/9/o5o2/o6o1/o7o o 7,2",
            N_("A block that you win is your mark on the larger board. The same lines count there."),
            (
                ("5,6", N_("This sends them to the top right block, where they have two in a row.")),
                ("8,2", N_("Three cells win the block, and three blocks win the game.")),
            ),
        ),
        Exercise(
            "ultimate",
            "x5xx1/x8/x8/3x2ooo/3x5/3x5/ooo3x2/7x1/9 x -",
            N_("Your move is free, and two blocks are there for the taking. Win the game."),
            ("8,8",),
            N_("{move} makes no line of blocks. You own the top left and the centre: which block is in line?"),
            N_("Yes: a diagonal of blocks."),
        ),
        Demo(
            "S2 N3",
            None,
            N_(
                "Nest once more, and a cell has a path of three steps: quarter, block, cell. "
                "Drop the first, and the other two name the next block."
            ),
            (
                ("3,0", N_("Top right block, top right cell: on to the top right quarter, top right block.")),
                ("6,1", N_("Top right block, bottom left cell: the same quarter, bottom left block.")),
                ("5,3", N_("Bottom left block: so now the bottom left quarter.")),
            ),
        ),
        Exercise(
            "S2 N3",
            "8/8/8/8/8/8/8/1x6 o 1,7",
            N_("Your block is a bottom right one, so they go to that quarter. Send them to its top right block."),
            ("3,6",),
            N_("{move} would send them to {area}. Your block picks their quarter, and your cell their block in it."),
            N_("Yes. The game called meta works the same way, with nine of everything."),
        ),
    ),
)
DIMENSIONS = Lesson(
    N_("Dimensions"),
    (
        Demo(
            "cube",
            None,
            N_("A cube is shown as three slices, z=0 to z=2. Picture them stacked."),
            (
                ("1,1,0", N_("The centre of the first slice.")),
                ("0,0,0", ""),
                ("1,1,1", N_("The same place, one slice deeper.")),
                ("2,0,2", ""),
                ("1,1,2", N_("Three in a line, straight through the stack.")),
            ),
        ),
        Exercise(
            "cube",
            "x2/3/o2/3/1x1/3/1o1/3/3 x -",
            N_("A line may also move one step across or down with each slice. Win in one move."),
            ("2,2,2",),
            N_("{move} completes no line of yours. From 0,0,0 to 1,1,1 each number grew by one: take that step again."),
            N_("Yes: from corner to corner, through the middle of the cube."),
        ),
        Exercise(
            "cube",
            "3/2o/3/x2/1o1/3/3/3/1x1 x -",
            N_("They have two in a line. Block it."),
            ("0,1,2",),
            N_("After {move} they win. Their line moves one cell to the left with each slice."),
            N_("Yes. A cube has 49 lines to watch."),
        ),
        Demo(
            "tesseract",
            None,
            N_("In four dimensions each row of slices is a cube, and t counts the cubes."),
            (
                ("0,1,0,0", N_("A mark in the first cube.")),
                ("2,2,2,0", ""),
                ("1,1,0,1", N_("One cell to the right, one cube further.")),
                ("0,0,1,2", ""),
                ("2,1,0,2", N_("The same step again makes a line.")),
            ),
        ),
        Exercise(
            "tesseract",
            "2x/3/3/3/o2/3/3/3/3/3/3/3/3/1x1/3/3/3/1o1/3/3/3/3/3/3/3/3/3 x -",
            N_("Along a line, each of the four numbers stays, rises or falls. Win in one move."),
            ("0,2,2,2",),
            N_("{move} completes no line of yours. From 2,0,0,0 to 1,1,1,1 the first number fell and the others rose."),
            N_("Yes: one of the 272 lines of a tesseract."),
        ),
    ),
)
LESSONS = {"area": AREA, "depth": DEPTH, "dimensions": DIMENSIONS}
STEPS = [(number, step) for number, lesson in enumerate(LESSONS.values()) for step in lesson.steps]
"""Of all the lessons in order, each with its lesson's number from 0."""


def first_step(lesson: int) -> int:
    return next(place for place, (number, _step) in enumerate(STEPS) if number == lesson)


def farewell() -> str:
    return _("That was the last lesson. Start a game with: ninefold play")


class Attempt:
    """One step, from its start."""

    def __init__(self, place: int) -> None:
        self.place = place
        self.lesson, self.step = STEPS[place]
        self.game = GridGame(parse_spec(self.step.spec), self.step.fen)
        self.narrator = GridNarrator(self.game)
        self.said: list[str] = []
        """A demonstration's captions so far, or the verdict on the last answer."""

    @property
    def done(self) -> bool:
        return len(self.game.history) == (len(self.step.frames) if isinstance(self.step, Demo) else 1)

    def heading(self) -> str:
        lesson = list(LESSONS.values())[self.lesson]
        return _("Lesson {lesson}: {title} ({step}/{steps})").format(
            lesson=self.lesson + 1,
            title=_(lesson.title),
            step=self.place - first_step(self.lesson) + 1,
            steps=len(lesson.steps),
        )

    def next_move(self) -> Move:
        """The demonstration's next move, or a right answer."""
        if isinstance(self.step, Demo):
            return self.game.parse_move(self.step.frames[len(self.game.history)][0])
        return self.game.parse_move(self.step.answers[0]) if self.step.answers else self.game.moves()[0]

    def play(self, move: Move) -> bool:
        """Make a move if it is right, and say what there is to say about it."""
        game, step, word = self.game, self.step, self.game.format_move(move)
        if isinstance(step, Demo):
            self.said += filter(None, [_(step.frames[len(game.history)][1])])
        elif not game.is_legal(move):
            reason = _("Not {move}: {why}.").format(move=word, why=self.narrator.refusal(move))
            self.said = [reason] if step.answers else [reason, _(step.wrong)]
            return False
        elif step.answers and word not in step.answers:
            sends = offer(game, move, game.spec.point(move)).get("sends")
            self.said = [_(step.wrong).format(move=word, area=sends and stretch(game, sends))]
            return False
        else:
            self.said = [_(step.right)]
        game.play(move)
        return True
