"""Each template of the core says at its top what it needs from the module that includes it, and that list is true."""

import re
from functools import cache
from pathlib import Path

import pytest

CORE = Path(__file__).resolve().parent.parent / "cython_core"


@cache
def code_of(path):
    return re.sub(r'(?s)""".*?"""|#[^\n]*', "", path.read_text(encoding="utf-8"))


def name_of(path):
    return path.relative_to(CORE).as_posix()


def included_by(path):
    """With the file itself."""
    names = re.findall(r'(?m)^include "(.+)"', code_of(path))
    return {path}.union(*(included_by((path.parent / name).resolve()) for name in names))


@cache
def defined_in(path):
    code = code_of(path)
    names = re.findall(r"(?m)^(?:cdef (?:struct|class|enum)|ctypedef \w+) (\w+)", code)
    names += re.findall(r"(?m)^c?def [^=(\n]*?(\w+)\(", code)
    for declaration in re.findall(r"(?m)^cdef enum.*(?:\n .*)+|^cdef [^(\n]*(?:=.*)?$|^[A-Z_]+ =", code):
        names += re.findall(r"(?:^|[\n,\]]|^cdef \w+) *\b([A-Z][A-Z_0-9]+)\b(?= *(?:[=,\n]|$))", declaration)
    return set(names)


def needs_of(template):
    """The files that define what it uses; and the names, which are hooks, that each game defines in its own way."""
    own = included_by(template)
    around = set().union(*(files for module in CORE.glob("*.pyx") if template in (files := included_by(module))))
    used = set(re.findall(r"(?<![\w.])(?:[A-Z]\w*|\w+(?=\((?!self\b[,)])))", code_of(template)))
    files, hooks = set(), set()
    for name in used.difference(*map(defined_in, own)):
        sources = [path for path in around - own if name in defined_in(path)]
        if len(sources) == 1:
            files.add(sources[0].name if sources[0].parent == template.parent else name_of(sources[0]))
        elif sources:
            hooks.add(name)
    return files, hooks


@pytest.mark.parametrize("template", sorted(CORE.rglob("*.pxi")), ids=name_of)
def test_a_template_lists_what_it_needs(template):
    header = re.search(r"(?m)^# Needs (.*(?:\n# .*)*)", template.read_text(encoding="utf-8").split("\n\n")[0])
    listed = set(re.findall(r"[\w/]+\.p[xy][ix]|(?<=`)\w+(?=`)", header[1]))
    assert listed == set().union(*needs_of(template))
