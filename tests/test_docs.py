"""The manual's conversations are true, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from engine.options import OPTIONS
from protocol.native.commands import COMMANDS
from protocol.native.queries import QUERIES
from tests.driver import talk

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
CONVERSATIONS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page, text in PAGES.items()
    for number, block in enumerate(re.findall(r"^```ninefold\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
]


@pytest.mark.parametrize("block", CONVERSATIONS)
def test_a_conversation(block):
    script = "".join(line[2:] + "\n" for line in block.splitlines() if line.startswith("> "))
    expected = [line for line in block.splitlines() if not line.startswith("> ")]
    pattern = "".join("(info .*\n)*" + re.escape(line).replace(re.escape("..."), ".+") + "\n" for line in expected)
    output = "".join(line + "\n" for line in talk(script))
    assert re.fullmatch(pattern, output), output


def test_the_readme_example():
    script = re.search(r"printf '(.*?)' \| \S*ninefold", PAGES[ROOT / "README.md"])[1]
    assert re.fullmatch(r"bestmove [345],[345]", talk(script.replace("\\n", "\n"))[-1])


def test_the_protocol_page_names_everything():
    words = set(re.findall(r"`(\w+)", PAGES[ROOT / "docs/protocol.md"]))
    assert {*COMMANDS, *QUERIES, *(option.name for option in OPTIONS.values())} <= words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"^```.*?^```", "", PAGES[page], flags=re.DOTALL | re.MULTILINE)  # a board has `[.](x)`
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", prose):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
