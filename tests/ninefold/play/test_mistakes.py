import pytest

from ninefold.play.mistakes import mark_of


@pytest.mark.parametrize(("cost", "mark"), [(0.049, ""), (0.05, "?!"), (0.099, "?!"), (0.1, "?"), (0.2, "??")])
def test_a_moves_mark(cost, mark):
    assert (mark_of(cost, given=False), mark_of(cost, given=True)) == (mark, "")
