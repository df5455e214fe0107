"""The reconnecting client, against a real server whose connections are cut, and against one that lies."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from random import Random

import pytest
from websockets.asyncio.server import serve

from engine.errors import InputError
from ninefold.rooms import peer, referee
from ninefold.rooms.client import Connectivity, RoomClient
from ninefold.rooms.codes import new_token
from ninefold.rooms.limits import Rate
from ninefold.rooms.messages import Create, Error, Join, Moved, Room, Said
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.rooms.rig import full_room, join, play, port_of, serving


@asynccontextmanager
async def following(url, greeting):
    client = RoomClient(url, greeting)
    client.events = []
    client.listener = client.events.append
    await client.enter()
    client.task = asyncio.create_task(client.run())
    try:
        yield client
    finally:
        client.task.cancel()
        await client.close()


@asynccontextmanager
async def pair(url, spec):
    async with following(url, Create(1, spec)) as x, following(url, Join(1, x.view.code)) as o:
        yield x, o


async def play_at_random(client, rng, plies):
    view = client.view
    while True:
        await client.until(lambda: client.may_act or view.over or view.ply >= plies)
        if not client.may_act or view.ply >= plies:
            return
        client.roll() if view.game.chance else client.play(view.game.random_move(rng))


def moves_heard(client):
    return [event.move for event in client.events if isinstance(event, Moved)]


@pytest.mark.parametrize("spec", ["ultimate", "tachon"])
@on_loop
async def test_a_game_goes_on_through_lost_requests_and_lost_answers(tmp_path, monkeypatch, spec):
    rng, handle, tell_all = Random(3), referee.RoomReferee.handle, referee.tell_all

    async def lose_requests(room, sender, request):
        sender.transport.abort() if rng.random() < 0.15 else await handle(room, sender, request)

    def lose_answers(peers, message):
        for listener in peers:
            if isinstance(message, Moved) and rng.random() < 0.15:
                listener.transport.abort()
        tell_all(peers, message)

    monkeypatch.setattr(referee.RoomReferee, "handle", lose_requests)
    monkeypatch.setattr(referee, "tell_all", lose_answers)
    monkeypatch.setattr(referee, "DICE", Random(1))
    monkeypatch.setattr("ninefold.rooms.client.FIRST_PAUSE", 0.001)
    async with serving(tmp_path) as server, pair(server.url, spec) as clients:
        await asyncio.gather(*(play_at_random(client, Random(1), 10**6) for client in clients))
        room = (await join(server.url, clients[0].view.code)).first
        for client in clients:
            assert moves_heard(client) == client.view.game.history_words() == room["moves"]
            assert client.view.record().result == room["over"]["result"]
            assert Connectivity(up=False) in client.events and not any(
                isinstance(event, Error) for event in client.events
            )


@on_loop
async def test_a_lost_answer_to_the_greeting_costs_no_room(tmp_path, monkeypatch):
    tell, lost = peer.Peer.tell, []

    def lose_once(self, message):
        if isinstance(message, Room) and not lost:
            lost.append(message)
            self.transport.abort()
        tell(self, message)

    monkeypatch.setattr(peer.Peer, "tell", lose_once)
    async with serving(tmp_path) as server, following(server.url, Create(1, "classic", token=new_token())) as x:
        assert list(server.lobby.rooms) == [x.view.code] == [lost[0].code]


@on_loop
async def test_a_move_made_while_the_server_is_down_arrives_after_its_restart(tmp_path):
    async with AsyncExitStack() as stack:
        async with serving(tmp_path) as server:
            x, o = await stack.enter_async_context(pair(server.url, "classic"))
            x.say("once")
            await o.until(lambda: o.view.chat)
        await x.until(lambda: not x.in_step)
        x.play(x.view.game.parse_move("1,1"))
        with pytest.raises(InputError, match="not sent"):
            x.say("lost")
        async with serving(tmp_path, port_of(server.url)):
            await o.until(lambda: o.may_act)
    assert moves_heard(o) == ["1,1"]
    assert [event.text for event in o.events if isinstance(event, Said)] == ["once"]


@on_loop
async def test_a_watcher_comes_back_as_a_watcher_and_hears_what_it_missed(tmp_path):
    async with serving(tmp_path) as server:
        wires = await full_room(server.url)
        async with following(server.url, Join(1, wires[0].first["code"])) as watcher:
            next(socket for socket in server.sockets if socket.seat is None).transport.abort()
            await play(wires, ["1,1", "0,0"])
            await watcher.until(lambda: watcher.view.ply == 2)
            assert (watcher.view.seat, moves_heard(watcher)) == (None, ["1,1", "0,0"])


@on_loop
async def test_quick_players_are_slowed_by_the_rate_limit_and_not_stopped(tmp_path, monkeypatch):
    refusals, refused = [], RoomClient._refused
    monkeypatch.setattr(RoomClient, "_refused", lambda self, error: (refusals.append(error), refused(self, error)))
    monkeypatch.setattr("ninefold.rooms.limits.monotonic", count(step=0.0003).__next__)  # a tick at each reading
    async with serving(tmp_path, messages=Rate(500, 1)) as server, pair(server.url, "meta") as clients:
        await asyncio.gather(*(play_at_random(client, Random(1), 30) for client in clients))
        assert [len(moves_heard(client)) for client in clients] == [30, 30] and refusals
        assert not any(isinstance(event, Error) for client in clients for event in client.events)


@on_loop
async def test_it_gives_up_on_a_lost_seat_a_lost_room_and_a_lost_server(tmp_path, monkeypatch):
    monkeypatch.setattr("ninefold.rooms.client.PATIENCE_SECONDS", -1)
    async with AsyncExitStack() as stack:
        async with serving(tmp_path) as server:
            x, o = await stack.enter_async_context(pair(server.url, "classic"))
            watcher = await stack.enter_async_context(following(server.url, Join(1, x.view.code)))
            await join(server.url, x.view.code, token=x.token)
            with pytest.raises(InputError, match="taken over"):
                await x.task
            del server.lobby.rooms[o.view.code]
            next(socket for socket in server.sockets if socket.seat == 1).transport.abort()
            with pytest.raises(InputError, match="no room has the invite code"):
                await o.task
        with pytest.raises(InputError, match="gave up on ws://"):
            await watcher.task


@on_loop
async def test_loopback_is_reached_without_the_proxy(tmp_path, monkeypatch):
    visits = []
    async with await asyncio.start_server(lambda _, writer: visits.append(writer.close()), "127.0.0.1", 0) as proxy:
        for name in ("ws_proxy", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        async with serving(tmp_path) as server, following(server.url, Create(1, "classic")) as x:
            assert (x.view.seat, visits) == (0, [])


ROOM = {
    "type": "room",
    "version": 1,
    "code": "1" * 15,
    "game": "S3 N1",
    "seat": "p1",
    "token": None,
    "watchers": 0,
    "players": [{"name": "\x1b[2J", "connected": True}, None],
    "moves": [],
    "turn": "p1",
    "chance": False,
    "over": None,
    "chat": [{"type": "said", "number": 0, "seat": None, "name": "\x07", "text": "\x1b]0;x"}],
}


@asynccontextmanager
async def reciting(*messages):
    async def recite(connection):
        await connection.recv()
        for message in messages:
            await connection.send(json.dumps(message))
        await connection.wait_closed()

    async with serve(recite, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"


@on_loop
async def test_another_servers_text_is_cleaned_and_its_unknown_messages_are_passed_over():
    error = {"type": "error", "error": "x", "message": "\x1b[2J"}
    async with reciting(ROOM, {"type": "confetti"}, error) as url, following(url, Join(1, "")) as client:
        await eventually(lambda: client.events or client.task.done())
        said = client.view.chat[0]
        shown = [client.view.names[0], said.name, said.text, client.events[0].message]
        assert shown == ["\\x1b[2J", "\\x07", "\\x1b]0;x", "\\x1b[2J"]


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        (["hello"], "bad message"),
        ([ROOM | {"version": 2}], "version 1"),
        ([ROOM | {"seat": "p4"}], "no seat p4"),
        ([ROOM | {"players": []}], "0 seats"),
        ([ROOM | {"moves": ["1,1", "1,1"]}], "illegal move"),
        ([ROOM, {"type": "moved", "ply": 3, "seat": "p1", "move": "1,1", "turn": None, "chance": False}], "skipped"),
        ([ROOM, {"type": "over", "result": "p4win", "reason": "rules"}], "no seat p4"),
    ],
)
@on_loop
async def test_a_server_that_breaks_the_rules_is_an_error(messages, cause):
    with pytest.raises(InputError, match=cause):
        async with reciting(*messages) as url, following(url, Join(1, "")) as client:
            await client.task
