"""Bring a translation up to date with the source, and check it. Needs GNU gettext's programs.

    python -m tools.translations play    # or: rooms, web

New texts appear in the .po file with an empty msgstr. Translate them, and run this again.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent / "ninefold"
DOMAINS = {"play": ("play", "terminal"), "rooms": ("rooms",), "web": ("web",)}
"""Each catalogue's folders."""
HEADER = """msgid ""
msgstr ""
"Project-Id-Version: ninefold\\n"
"Last-Translator: a language model\\n"
"Language: {language}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"
"""


@click.command(help=__doc__)
@click.argument("domain", type=click.Choice(list(DOMAINS)))
def main(domain: str) -> None:
    paths = sorted(path for folder in DOMAINS[domain] for path in (ROOT / folder).rglob("*"))
    sources = [path for path in paths if path.suffix in (".py", ".js")]
    with tempfile.TemporaryDirectory() as folder:
        template = Path(folder) / "template.pot"
        run("xgettext", "--from-code=UTF-8", "--keyword=N_", "--keyword=t", "--no-location", "-o", template, *sources)
        lines = template.read_text(encoding="utf-8").splitlines(keepends=True)
        template.write_text("".join(line for line in lines if "POT-Creation-Date" not in line), encoding="utf-8")
        for messages in sorted((ROOT / "play" / "locale").glob("*/LC_MESSAGES")):
            catalogue = messages / f"{domain}.po"
            if not catalogue.exists():
                catalogue.write_text(HEADER.format(language=messages.parent.name), encoding="utf-8")
            known = [f"--compendium={other}" for other in sorted(messages.glob("*.po")) if other != catalogue]
            run("msgmerge", "--quiet", "--no-fuzzy-matching", *known, "-o", catalogue, catalogue, template)
            run("msgattrib", "--no-obsolete", "--width=120", "-o", catalogue, catalogue)
            run("msgfmt", "--check-format", "--statistics", "-o", os.devnull, catalogue)


def run(*words: str | Path) -> None:
    subprocess.run(words, check=True)


if __name__ == "__main__":
    main()
