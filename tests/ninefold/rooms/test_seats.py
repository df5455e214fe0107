"""The seats that a player's machine keeps."""

import shutil
from pathlib import Path

import pytest

from ninefold.rooms.seats import SavedSeats


def test_a_seat_that_release_1_0_kept_is_given_back(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("seats-v1"), tmp_path / "seats")
    seats = SavedSeats(folder, "ws://127.0.0.1:8765", pytest.fail)
    assert seats.claim("111-222-333-444-555", "somebody else") is None
    assert seats.claim("111-222-333-444-555", "Ñandú") == "sample-token-0123456789"
    seats.release()
