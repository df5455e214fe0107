"""Install a wheel, an sdist and a git URL, each in an empty environment outside the checkout, and ask for a move.

It installs what is committed. Needs `build`; run from the repository's root as `python -m tools.check_install`.
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parents[1]
SCRIPT = "game S3 N2\nplay 4,4\ngo movetime 500\n"


def check(source: str, folder: Path) -> str:
    venv.create(folder, with_pip=True)
    commands = folder / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([commands / "pip", "install", "--quiet", source], check=True, cwd=folder)
    subprocess.run([commands / "ninefold", "--help"], check=True, cwd=folder, stdout=subprocess.DEVNULL)
    answer = subprocess.check_output([commands / "ninefold", "--strict"], input=SCRIPT, text=True, cwd=folder)
    last = answer.splitlines()[-1]
    if not last.startswith("bestmove "):
        raise click.ClickException(f"{source} answered {last}")
    return last


@click.command()
def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
        subprocess.run([sys.executable, "-m", "build", "--quiet", "-o", folder / "dist", folder / "clone"], check=True)
        sources = {
            "wheel": str(next(folder.glob("dist/*.whl"))),
            "sdist": str(next(folder.glob("dist/*.tar.gz"))),
            "git": f"git+{(folder / 'clone').as_uri()}",
        }
        for kind, source in sources.items():
            click.echo(f"{kind}: {check(source, folder / kind)}")


if __name__ == "__main__":
    main()
