"""A room on the full screen, through Textual's pilot and through a real terminal."""

import os
import sys

import pytest

from ninefold.play.profile import Profile
from ninefold.rooms.client import RoomClient
from ninefold.rooms.match import OnlineMatch
from ninefold.rooms.messages import Create
from ninefold.terminal.screens.room import room_app
from tests.driver import NINEFOLD, PATIENCE
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.rooms.rig import ServerProcess, join, serving
from tests.ninefold.terminal.rig import burst, piloting, shown

MARKUP = "[red]a[/b] [@click=app.quit]b"


async def app_for(server, spec, folder):
    client = RoomClient(server.url, Create(1, spec, "Ann"))
    await client.enter()
    return client, room_app(OnlineMatch(client), Profile(folder, folder))


@on_loop
async def test_moving_chatting_and_resigning(tmp_path):
    async with serving(tmp_path) as server:
        client, app = await app_for(server, "ultimate", tmp_path)
        async with piloting(app, notifications=True) as pilot:
            await eventually(lambda: "Waiting for 1 more player" in shown(app))
            assert f"invite code: {client.view.code}" in shown(app)
            o = await join(server.url, client.view.code, name="[/]Bob")
            await client.until(lambda: client.may_act)
            await pilot.press("enter")
            [toast] = app.screen.query("Toast")
            assert not any(toast.region.overlaps(part.region) for part in (app.screen.board, app.screen.side))
            assert (await o.next())["move"] == "4,4"
            await o.ask("move", ply=1, move="3,3")
            await o.ask("chat", text=MARKUP)
            await eventually(lambda: "[@click=app.quit]b" in shown(app))
            assert all(words in shown(app) for words in ("3,3", "[o] [/]Bob:", "[red]a[/b]"))
            await burst(pilot, "tab", *"hum l?", "enter", "tab")
            assert (await o.next())["text"] == "hum l?"
            await pilot.press("f1")
            assert "go to the chat" in shown(app) and "ask for a hint" not in shown(app)
            await pilot.press("escape")
            await burst(pilot, "tab", *"/resign", "enter")
            assert (await o.next())["resigned"] == "p1"
            await eventually(lambda: "has won" in shown(app))
        await client.close()


@on_loop
async def test_space_asks_the_server_for_a_roll(tmp_path):
    async with serving(tmp_path) as server:
        client, app = await app_for(server, "tachon", tmp_path)
        o = await join(server.url, client.view.code)
        async with piloting(app) as pilot:
            await client.until(lambda: client.may_act)
            await pilot.press("space")
            roll = (await o.next())["move"]
            await client.until(lambda: client.may_act)
            assert app.screen.match.game.history_words() == [roll]
        await client.close()


@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a POSIX terminal")
def test_a_full_screen_meets_a_plain_terminal(tmp_path):
    import pexpect

    def terminal(*words):
        env = os.environ | {"NINEFOLD_HOME": str(tmp_path), "TERM": "xterm-256color"}
        child = pexpect.spawn(NINEFOLD, ["join", *words], env=env, timeout=PATIENCE, encoding="utf-8")
        child.delaybeforesend, child.ptyproc.delayafterclose = None, 0
        return child

    with ServerProcess(tmp_path) as server, terminal(server.url, "--create", "classic") as x:
        x.expect(r"invite code: (\d{3}(-\d{3}){4})")
        code = x.match[1]
        with terminal(server.url, code, "--plain") as o:
            o.expect("You play o.")
            o.sendline("0,0")
            o.expect("error it is not your turn")
            o.sendline("say gazpacho")
            x.expect("gazpacho")
            x.send("\r")
            o.expect("x .*1,1")
            x.sendcontrol("q")
            x.expect_exact("\x1b[?1049l")
            x.expect_exact(f"invite code: {code}")
            x.expect(pexpect.EOF)
            o.expect("is away")
            o.sendline("quit")
            o.expect(pexpect.EOF)
            assert (x.wait(), o.wait()) == (0, 0)
