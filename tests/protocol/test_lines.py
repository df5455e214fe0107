import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.lines import lines

LINES = ["é 棋 😀", "", "go", "quit"]


@given(st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]), st.booleans(), st.sampled_from("\n\r"), st.integers(1, 9))
def test_lines_are_the_same_however_they_are_saved_and_cut(encoding, marked, ending, size):
    data = ("\ufeff" * (marked or encoding != "utf-8") + ending.join(LINES)).encode(encoding)
    assert list(lines(data[at : at + size] for at in range(0, len(data), size))) == LINES


@pytest.mark.parametrize(("line", "encoding"), [("", "utf-8"), ("é", "utf-8"), ("", "utf-8-sig"), ("go", "utf-16")])
def test_the_first_line_waits_for_no_other(line, encoding):
    def stream():
        yield f"{line}\n".encode(encoding)
        pytest.fail("it read on")

    assert next(lines(stream())) == line
