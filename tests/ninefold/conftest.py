import pytest


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder of this test's files, for it and for the processes that it starts."""
    monkeypatch.setenv("NINEFOLD_HOME", str(tmp_path))
    return tmp_path
