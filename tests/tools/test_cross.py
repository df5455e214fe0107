"""The tests of other platforms are seldom run, so their list is checked here."""

from pathlib import Path

import pytest

from tools.cross import TESTS


@pytest.mark.parametrize("test", TESTS)
def test_each_platform_test_exists(test):
    path, _, name = test.partition("::")
    assert f"def {name or 'test_'}" in Path(path).read_text(encoding="utf-8")
