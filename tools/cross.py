"""Building Ninefold for another platform, and running its tests there under emulation."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click

PYTHON = "3.11"
PROJECT = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
LIBRARIES = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["test"]]
TESTS = (
    "tests/test_platform.py",
    "tests/protocol/client/test_engine_process.py",
    "tests/engine/test_jobs.py",
    "tests/cython_core/test_kernels.py::test_bench_searches_the_nodes_that_it_did",
    "tests/ninefold/arena/test_interruptions.py::test_after_a_kill_the_engines_go_and_resuming_plays_just_the_missing_games",
    "tests/ninefold/arena/test_interruptions.py::test_a_game_whose_referee_is_killed_is_played_again",
    "tests/ninefold/arena/test_results_file.py",
    "tests/ninefold/play/test_profile.py",
    "tests/ninefold/rooms/test_store.py",
)
"""What depends most on the operating system."""


def run(*command: object, **options: Any) -> None:
    if status := subprocess.run(list(map(str, command)), **options).returncode:
        raise click.ClickException(f"{shlex.join(map(str, command))} exited with status {status}")


class Target(ABC):
    """A platform. Its folder in build/ holds its Python, and a copy of the sources with the core built for it."""

    name: str
    conda_platform: str
    python_platform: str  # as `sysconfig.get_platform` names it
    wheel_platforms: tuple[str, ...]
    libraries: tuple[str, ...] = ()  # which it needs beyond the project's
    compiler: str
    emulator: str
    debian_packages: str
    module_suffix: str
    site_packages: str
    headers: str
    tests: tuple[str, ...]

    def __init__(self) -> None:
        self.folder = Path("build", self.name).resolve()
        self.prefix, self.tree = self.folder / "python", self.folder / "tree"
        self.environment = dict(os.environ)
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # each of many processes would compile its Python again

    @abstractmethod
    def compiler_flags(self) -> list[str]:
        """Those that setuptools would add on the platform itself."""

    @abstractmethod
    def install_commands(self) -> None:
        """Make the Python that `python` starts, with our commands beside it, which is where tests look."""

    @abstractmethod
    def python(self) -> list[str]:
        """The command that starts its Python."""

    def prepare(self, jobs: int) -> None:
        """Do whatever has not been done since the sources last changed."""
        for program in (self.compiler, self.emulator, "micromamba"):
            if not shutil.which(program):
                raise click.ClickException(f"{program} is missing: install micromamba, and {self.debian_packages}")
        self._copy_sources()
        self._fetch_python()
        with patch("setuptools.setup"), patch("sysconfig.get_platform", return_value=self.python_platform):
            modules = runpy.run_path("setup.py", run_name="__main__")["modules"]
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(self._compile, modules))

    def execute(self, *command: object) -> None:
        """Run a command in the copy of the sources. It gets pipes: under Wine, Python cannot start on a plain file."""
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(list(map(str, command)), cwd=self.tree, env=self.environment, **pipes) as process:
            assert process.stdin and process.stdout
            process.stdin.close()
            while data := os.read(process.stdout.fileno(), 1 << 16):
                click.echo(data, nl=False)
        if process.returncode:
            sys.exit(process.returncode)

    def _fetch_python(self) -> None:
        wanted, receipt = [*LIBRARIES, *self.libraries], self.folder / "libraries.txt"
        if not self.prefix.exists():
            where = ["-p", self.prefix, "--override-channels", "-c", "conda-forge", f"--platform={self.conda_platform}"]
            run("micromamba", "create", "-qy", "--no-pyc", *where, f"python={PYTHON}")
        if not receipt.exists() or receipt.read_text().splitlines() != wanted:
            wheels = [f"--python-version={PYTHON}", *(f"--platform={each}" for each in self.wheel_platforms)]
            folder = self.prefix / self.site_packages
            run(sys.executable, "-m", "pip", "install", "-qqU", "--only-binary=:all:", *wheels, "-t", folder, *wanted)
            (folder / "ninefold.pth").write_text(f"{os.path.relpath(self.tree, folder)}\n")
            self.install_commands()
            receipt.write_text("\n".join(wanted))

    def _copy_sources(self) -> None:
        listing = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
        sources = {Path(name) for name in os.fsdecode(listing).split("\0") if os.path.isfile(name)}
        for copy in self.tree.rglob("*.py"):
            if copy.relative_to(self.tree) not in sources:
                copy.unlink()
        for source in sources:
            (self.tree / source).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, self.tree / source)

    def _compile(self, module: Any) -> None:
        """With the flags of setup.py, and then those of CFLAGS."""
        built = self.tree / (module.name.replace(".", "/") + self.module_suffix)
        if built.exists() and built.stat().st_mtime > max(map(os.path.getmtime, [*module.sources, *module.depends])):
            return
        click.echo(f"compiling {module.name}")
        includes = [f"-I{folder}" for folder in (*module.include_dirs, self.prefix / self.headers)]
        flags = [*module.extra_compile_args, *self.compiler_flags(), *shlex.split(os.environ.get("CFLAGS", ""))]
        run(self.compiler, "-shared", "-fwrapv", "-DNDEBUG", *includes, *module.sources, *flags, "-o", built)


def command_for(target: Target) -> click.Command:
    @click.command(context_settings={"ignore_unknown_options": True})
    @click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Compilers to run at once.")
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def main(jobs: int, arguments: tuple[str, ...]) -> None:
        """Build, and run the platform's tests. ARGUMENTS go to pytest instead of those."""
        target.prepare(jobs)
        target.execute(*target.python(), "-m", "pytest", *(arguments or target.tests))

    return main
