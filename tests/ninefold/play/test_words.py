"""The translations have every text of the source, and nothing else."""

import ast
import re

import polib
import pytest

from ninefold.play.words import CATALOGUES, LANGUAGES, catalogue_of, system_language
from ninefold.web.texts import page_texts

TRANSLATED = sorted(set(LANGUAGES) - {"en"})


def texts_in_source():
    """Of a plural, its singular."""
    yield from page_texts()
    for path in CATALOGUES.parents[1].rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and node.args and isinstance(text := node.args[0], ast.Constant):
                name = getattr(node.func, "id", None)
                yield from [text.value] * (name in ("_", "N_", "ngettext"))


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_text_is_translated_with_the_same_blanks(language):
    files = [polib.pofile(str(path)) for path in (CATALOGUES / language).rglob("*.po")]
    assert {file.metadata["Last-Translator"] for file in files} == {"a language model"}
    entries, loaded = [entry for file in files for entry in file], catalogue_of(language)
    assert {entry.msgid for entry in entries} == set(texts_in_source())
    for entry in entries:
        if entry.msgid_plural:
            texts = [loaded.ngettext(entry.msgid, entry.msgid_plural, count) for count in (1, 2)]
        else:
            texts = [loaded.gettext(entry.msgid)]
        assert entry.translated() and texts == (list(entry.msgstr_plural.values()) or [entry.msgstr]), entry.msgid
        for text in texts:
            assert set(re.findall("{.*?}", text)) == set(re.findall("{.*?}", entry.msgid)), entry.msgid


@pytest.mark.parametrize(("value", "language"), [("es_MX.UTF-8", "es"), ("es:en", "es"), ("fr_FR", "en"), ("C", "en")])
def test_the_systems_language_is_used_if_there_is_a_translation(monkeypatch, value, language):
    monkeypatch.setenv("LANGUAGE", value)
    assert system_language() == language
