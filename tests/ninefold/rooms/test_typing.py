"""Codes, URLs, names and engine commands as people type them."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from ninefold.rooms.address import identity, is_loopback, parse_url
from ninefold.rooms.bot import engine_settings
from ninefold.rooms.codes import new_code, parse_code
from ninefold.rooms.text import harmless

CODE = "012-345-678-901-234"


def test_codes_are_five_groups_with_every_digit_in_every_place():
    codes = {new_code() for _ in range(1000)}
    assert len(codes) == 1000 and all(re.fullmatch(r"\d{3}(-\d{3}){4}", code) for code in codes)
    assert all(len(set(place)) == 10 for place in zip(*(code.replace("-", "") for code in codes), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        CODE,
        "012345678901234",
        "\ufeff012 345 678 901 234.\r\n",
        "012–345–678–901–234",
        f"Invite code: {CODE}",
        f"código de invitación: {CODE}",
    ],
)
def test_a_code_is_read_however_it_is_copied(text):
    assert parse_code(text) == CODE


@pytest.mark.parametrize("text", ["", CODE[1:], CODE + "5", CODE.replace("0", "x"), "٠" * 15])
def test_what_is_no_code(text):
    with pytest.raises(InputError, match="15 digits"):
        parse_code(text)


def test_urls():
    spellings = ["ws://host.test:80", " WS://Host.test/ ", "http://host.test", "host.test"]
    assert {identity(parse_url(text)) for text in spellings} == {"ws://host.test:80/"}
    assert parse_url("https://host.test/rooms") == "wss://host.test/rooms"
    assert all(is_loopback(f"ws://{host}:1") for host in ("localhost", "127.0.0.1", "[::1]", "0.0.0.0"))
    assert not is_loopback("ws://localhost.test")


@pytest.mark.parametrize("text", ["", "ws://", "ftp://a", "ws://a:b", "ws://a:99999", "ws://[", "ws://a b", "a..b"])
def test_what_is_no_url(text):
    with pytest.raises(InputError, match="not a server's URL"):
        parse_url(text)


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("\x1b\x9b\r\n\u202e\u2028\u200d ")))
def test_harmless_text_has_no_controls_and_stays_as_it_is_when_cleaned_again(text):
    clean = harmless(text)
    assert all(c in " \u200c\u200d" or unicodedata.category(c)[0] not in "CZ" for c in clean)
    assert harmless(clean) == clean


@pytest.mark.parametrize("text", ["Zoë O'Neil", "九つ", "می\u200cخواهم", "👩\u200d🔬", "[b]x[/b]"])
def test_real_writing_is_left_alone(text):
    assert harmless(text) == text


def test_an_engine_is_a_command_or_the_arenas_settings():
    plain = engine_settings("python 'my bot.py' --depth=3")
    assert (plain.cmd, plain.st) == (("python", "my bot.py", "--depth=3"), 1)
    full = engine_settings("cmd='./bot -q' proto=gtp nodes=5")
    assert (full.cmd, full.proto, full.nodes, full.st) == (("./bot", "-q"), "gtp", 5, None)
    for text in ("", "'bot", "cmd='bot", "cmd=bot speed=9"):
        with pytest.raises(InputError):
            engine_settings(text)
