"""What the lessons teach is true."""

import pytest

from ninefold.play.lessons import LESSONS, STEPS, Attempt, Demo, Exercise

TASKS = [place for place, (_lesson, step) in enumerate(STEPS) if isinstance(step, Exercise)]


def after(game, move):
    game = game.copy()
    game.play(move)
    return game


def wins(game):
    return any(after(game, move).result == game.turn for move in game.moves())


AIMS = {
    "Answer anywhere": lambda game: True,
    "to the bottom left block": lambda game: game.area() == ((0, 6), (2, 8)),
    "a free move": lambda game: game.area() == ((0, 0), (8, 8)),
    "its top right block": lambda game: game.area() == ((6, 4), (7, 5)),
    "Win ": lambda game: game.over,
    "Block it": lambda game: not wins(game),
}
"""What each task asks for, as a test of the position after a move."""


def test_each_lesson_demonstrates_and_asks():
    assert [{type(step) for step in lesson.steps} for lesson in LESSONS.values()] == [{Demo, Exercise}] * 3


@pytest.mark.parametrize("place", TASKS)
def test_exactly_the_moves_that_do_what_is_asked_are_accepted_and_the_rest_explained(place):
    start = Attempt(place)
    [aim] = [aim for words, aim in AIMS.items() if words in start.step.text]
    assert not start.game.over
    for move in range(start.game.spec.cells):
        attempt = Attempt(place)
        right = start.game.is_legal(move) and aim(after(start.game, move))
        assert attempt.play(move) == attempt.done == right
        assert right or start.game.format_move(move) in attempt.said[0]


@pytest.mark.parametrize("place", sorted(set(range(len(STEPS))) - set(TASKS)))
def test_a_demonstration_is_legal_and_ends_as_it_says(place):
    attempt = Attempt(place)
    while not attempt.done:
        attempt.play(attempt.next_move())
    assert attempt.game.over == any(words in attempt.said[-1] for words in ("a line", "win the game"))
