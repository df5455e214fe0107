"""The language that people are spoken to in. `tools/translations.py` makes the catalogues."""

import gettext
import io
import os
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "es": "Español"}
CATALOGUES = Path(__file__).with_name("locale")

_catalogue = gettext.NullTranslations()


def use_language(language: str) -> None:
    global _catalogue
    _catalogue = catalogue_of(language)


@cache
def catalogue_of(language: str) -> gettext.NullTranslations:
    catalogue = gettext.NullTranslations()
    for path in sorted((CATALOGUES / language / "LC_MESSAGES").glob("*.po")):
        import polib  # which English does without

        catalogue.add_fallback(gettext.GNUTranslations(io.BytesIO(polib.pofile(str(path)).to_binary())))
    return catalogue


def system_language() -> str:
    """The environment's language if there is a translation into it, and otherwise English."""
    asked = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return asked[:2] if asked[:2] in LANGUAGES else "en"


def _(text: str) -> str:
    return _catalogue.gettext(text) if text else ""  # the empty text is the key of a catalogue's header


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(text: str) -> str:
    """Mark a text for the catalogue; `_` translates it where it is shown, when the language is known."""
    return text
