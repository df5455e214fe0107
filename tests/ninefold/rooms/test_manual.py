"""The examples and figures in docs/online.md."""

import asyncio
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pytest

from cli import ninefold
from ninefold.rooms import messages
from ninefold.rooms.codes import DIGITS
from ninefold.rooms.limits import MAX_MESSAGE_BYTES, ServerLimits
from ninefold.rooms.text import MAX_CHAT, MAX_NAME
from tests.ninefold.play.loop import on_loop
from tests.ninefold.rooms.rig import Wire, create, serving

PAGE = (Path(__file__).parents[3] / "docs" / "online.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@on_loop
async def test_the_conversation(tmp_path, monkeypatch):
    monkeypatch.setattr("ninefold.rooms.lobby.new_code", lambda: "482-199-301-276-554")
    (conversation,) = blocks("text")
    async with serving(tmp_path) as server:
        wires = {name: await Wire.open(server.url) for name in ("Ann", "Bob")}
        for name, direction, text in (line.split(" ", 2) for line in conversation.splitlines()):
            if direction == ">":
                await wires[name].socket.send(text)
            else:
                assert await wires[name].next(skip=()) == json.loads(text)


@on_loop
async def test_the_client(tmp_path):
    (program,) = blocks("python")
    async with serving(tmp_path) as server:
        x = await create(server.url)
        words = [sys.executable, "-c", program, server.url, x.first["code"]]
        client = asyncio.create_task(asyncio.to_thread(subprocess.check_output, words))
        await x.next(skip=())
        for ply, move in enumerate(["0,2", "1,2", "2,2"]):
            await x.ask("move", ply=2 * ply, move=move)
            await x.next()
        assert (await client).strip() == b"p1win"


@pytest.mark.parametrize("line", "".join(blocks("console")).splitlines())
def test_the_command_lines_parse(line):
    _prompt, _program, name, *words = shlex.split(line)
    assert ninefold.get_command(None, name).make_context(name, words).args == []


def test_every_message_and_field_is_described():
    rows = defaultdict(str, {row.split("`")[1]: row for row in re.findall(r"^\| `\w+` \|.*", PAGE, re.MULTILINE)[::-1]})
    for message in (*get_args(messages.Request), *get_args(messages.Reply)):
        kind = message.__struct_config__.tag
        assert all(f"`{name}`" in rows[kind] for name in (kind, *message.__struct_fields__)), kind


def test_the_stated_limits_are_the_real_ones():
    limits = ServerLimits()
    rates = (limits.messages, limits.chat, limits.arrivals)
    years = 10**DIGITS / limits.rooms / (1000 * limits.wrong_codes.per_second) / (365.25 * 86400)
    for words in [
        *(f"| {rate.per_second} a second, {rate.burst} at once |" for rate in rates),
        f"{60 * limits.wrong_codes.per_second:g} a minute, {limits.wrong_codes.burst} at once",
        f"a message | {MAX_MESSAGE_BYTES} bytes",
        f"a name | {MAX_NAME} characters",
        f"a chat line | {MAX_CHAT} characters",
        f"{limits.connections} (`--max-connections`), {limits.connections_per_address} from",
        f"{limits.rooms} (`--max-rooms`), {limits.rooms_per_address} unfinished",
        f"in a room | {limits.watchers} |",
        f"{limits.moves} (`--max-moves`)",
        f"{limits.idle_seconds} s (`--max-idle`)",
        f"first message | {limits.greeting_seconds} s",
        f"need {years:.0f} years",
    ]:
        assert words in " ".join(PAGE.split())
