"""The translations have every text of the source, and nothing else."""

import ast
import re

import pytest

from ninefold.play.words import CATALOGUES, LANGUAGES, catalogue_of, system_language
from ninefold.web.texts import page_texts

TRANSLATED = sorted(set(LANGUAGES) - {"en"})


def texts_in_source():
    """As a catalogue's keys: a text, or for a plural its singular and the number of a form."""
    yield from page_texts()
    for path in CATALOGUES.parents[1].rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and node.args and isinstance(text := node.args[0], ast.Constant):
                name = getattr(node.func, "id", None)
                yield from [text.value] * (name in ("_", "N_"))
                yield from [(text.value, 0), (text.value, 1)] * (name == "ngettext")


def translations_into(language):
    """As the game loads them."""
    catalogue = catalogue_of(language)
    while catalogue := catalogue._fallback:
        yield from catalogue._catalog.items()


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_text_is_translated_with_the_same_blanks(language):
    translations = dict(translations_into(language))
    assert "Last-Translator: a language model" in translations.pop("")
    assert set(translations) == set(texts_in_source())
    for key, text in translations.items():
        assert set(re.findall("{.*?}", str(key))) == set(re.findall("{.*?}", text)), key


@pytest.mark.parametrize(("value", "language"), [("es_MX.UTF-8", "es"), ("es:en", "es"), ("fr_FR", "en"), ("C", "en")])
def test_the_systems_language_is_used_if_there_is_a_translation(monkeypatch, value, language):
    monkeypatch.setenv("LANGUAGE", value)
    assert system_language() == language
