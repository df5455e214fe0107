import pytest

from ninefold.records.games import read_games


@pytest.fixture
def read(tmp_path):
    def read(suffix, text, spec=None, encoding=None, folder="."):
        path = tmp_path / folder / f"game{suffix}"
        path.parent.mkdir(exist_ok=True)
        read.warnings = []
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_games(path, spec, encoding, read.warnings.append))

    return read
