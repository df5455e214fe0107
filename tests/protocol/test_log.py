"""The engine's `--log` adds to no file but a log."""

import subprocess

import pytest

from tests.driver import NINEFOLD, PATIENCE, run


@pytest.mark.parametrize("data", [b'{"version": 2}\n', b"\0\1\2", b"query count\n"])
def test_a_file_of_another_kind_is_left_alone(tmp_path, data):
    (path := tmp_path / "mine").write_bytes(data)
    done = run("query count", "--log", str(path))
    assert (done.returncode, done.stdout, path.read_bytes()) == (2, b"", data)
    assert b"is not a log" in done.stderr


def test_the_log_may_be_where_errors_go_and_not_where_input_comes_from(tmp_path):
    (path := tmp_path / "all").write_text("started\n")
    command = [NINEFOLD, "--log", path]
    with path.open("ab") as errors:
        subprocess.run(command, input=b"query count", stderr=errors, timeout=PATIENCE, check=True)
    assert path.read_text().endswith("> response 81\n")
    with path.open("rb") as script:
        done = subprocess.run(command, stdin=script, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 2 and b"also the standard input" in done.stderr
