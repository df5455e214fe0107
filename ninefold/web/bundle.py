"""A module of ours and all that it imports as one script, for a page that is a single file.

`python -m ninefold.web.bundle` prints the board so. Only the forms of `import` and `export` below are understood.
"""

import json
import re
from pathlib import Path

BOARD = Path(__file__).resolve().with_name("page") / "board" / "board.js"
STYLE = BOARD.with_name("style.js")
SHEETS = "basics.css", "board.css", "grid.css", "dice.css"
IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[\w\s,]*\})) from "([^"]+)";', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|class|function) (\w+))", re.MULTILINE)


def source(module: Path) -> str:
    """One module is no file: it holds the board's style sheets, so that the board need not wait for them."""
    if module == STYLE:
        sheets = "".join(STYLE.with_name(name).read_text("utf-8") for name in SHEETS)
        return f"export const STYLE = {json.dumps(sheets)};\n"
    return module.read_text("utf-8")


def bundle(entry: Path) -> str:
    """An expression, in ASCII, whose value is what the module exports."""
    scopes: dict[Path, tuple[str, str]] = {}  # each module's name and code, after those that it imports

    def include(module: Path) -> str:
        def binding(found: re.Match[str]) -> str:
            return f"const {found[1] or found[2]} = {include((module.parent / found[3]).resolve())};"

        if module not in scopes:
            text = IMPORT.sub(binding, source(module))
            name, exports = f"module{len(scopes)}", ", ".join(EXPORT.findall(text))
            scopes[module] = name, f"const {name} = (() => {{\n{EXPORT.sub('', text)}return {{ {exports} }};\n}})();\n"
        return scopes[module][0]

    last = include(entry.resolve())
    script = f'(() => {{\n"use strict";\n{"".join(code for _, code in scopes.values())}return {last};\n}})()'
    return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], script)


def board_script() -> str:
    """Defines the function `NinefoldBoard`, and nothing else."""
    return f"const {{ NinefoldBoard }} = {bundle(BOARD)};\n"


if __name__ == "__main__":
    print(board_script(), end="")
