"""The page's own texts: whatever its scripts give to their function `t`."""

import re
from functools import cache
from pathlib import Path

PAGE = Path(__file__).with_name("page")


@cache
def page_texts() -> list[str]:
    sources = (path.read_text(encoding="utf-8") for path in PAGE.rglob("*.js"))
    return sorted({text for source in sources for text in re.findall(r'\bt\(\s*"([^"]+)"', source)})
