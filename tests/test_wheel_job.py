"""cibuildwheel tests a wheel in an empty folder, into which it copies only `test-sources`."""

import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.driver import PATIENCE

ROOT = Path(__file__).parents[1]


def test_the_wheels_tests_load_with_only_what_is_copied(tmp_path):
    job = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["cibuildwheel"]
    for name in job["test-sources"]:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    command = [sys.executable, *shlex.split(job["test-command"])[1:], "--collect-only", "--quiet"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout
