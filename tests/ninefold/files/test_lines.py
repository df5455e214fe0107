import pytest

from ninefold.files.lines import append_line


def test_a_write_that_fails_halfway_leaves_nothing(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "games.jsonl"
    append_line(path, "first\n")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            append_line(path, "second\n")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "first\n"


def test_an_unfinished_line_does_not_swallow_the_next(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text("fir")
    append_line(path, "second\n")
    assert path.read_text() == "fir\nsecond\n"
