"""Each stated limit, met from the outside. Forwarded addresses are only header text: nothing is sent to them."""

import asyncio
import socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from ninefold.rooms import limits
from ninefold.rooms.guard import LOCAL, UNKNOWN, address_group, forwarded_group
from ninefold.rooms.limits import Rate, ServerLimits, TokenBucket, TokenBuckets
from ninefold.rooms.peer import PING_SECONDS
from ninefold.rooms.server import SWEEP_SECONDS
from tests.ninefold.play.loop import eventually, on_loop, skip
from tests.ninefold.play.rig import X_WINS
from tests.ninefold.rooms.rig import Wire, create, full_room, join, play, serving

NEVER = 1e-6  # a rate that refills nothing while a test runs
HERE, THERE = "192.0.2.1", "192.0.2.2"


def test_a_bucket_refills_at_its_rate_up_to_its_burst(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    bucket = TokenBucket(Rate(2, 3))
    assert [bucket.take() for _ in range(5)] == [0, 0, 0, 0.5, 0.5]
    now[0] = 100
    assert [bucket.take() for _ in range(4)] == [0, 0, 0, 0.5]
    each = TokenBuckets(Rate(2, 3))
    each["old"].take()
    now[0] = 101
    each["new"].take()
    each.forget_unused()
    assert list(each) == ["new"]


def test_addresses_are_counted_by_household():
    assert address_group("127.0.0.1") == address_group("::1") == address_group("::ffff:127.0.0.1") == LOCAL
    assert address_group("::ffff:192.0.2.1") == address_group(" 192.0.2.1") != address_group(THERE)
    assert address_group("2001:db8::1") == address_group("2001:db8::ff:2") != address_group("2001:db8:0:1::1")
    assert address_group(LOCAL) != LOCAL


@pytest.mark.parametrize(
    ("group", "entries"),
    [
        (
            "192.0.2.1",
            ["192.0.2.1", " 192.0.2.1:50123", "::ffff:192.0.2.1:50123", "[::ffff:192.0.2.1]:1", '"192.0.2.1:1"'],
        ),
        (
            "2001:db8::/64",
            ["2001:db8::1", "[2001:DB8::1]", " [2001:db8::1]:50123", "[2001:db8::1%12]:1", "2001:db8::1:50123"],
        ),
        ("2001:db8:1:2::/64", ["2001:db8:1:2:3:4:5:6", "2001:db8:1:2:3:4:5:6:443"]),
        (LOCAL, ["127.0.0.1:50123", "[::1]:50123"]),
        (UNKNOWN, ["unknown", "unix:", "", "[", ":1", "local:1"]),
    ],
)
def test_a_forwarded_address_as_proxies_write_it(group, entries):
    assert {forwarded_group(entry) for entry in entries} == {group}


@on_loop
async def test_message_size(tmp_path):
    async with serving(tmp_path) as server:
        x = await create(server.url)
        with pytest.raises(ConnectionClosed) as closed:
            await x.ask("chat", text="a" * 5000)
        assert closed.value.rcvd.code == 1009 and "4096" in closed.value.rcvd.reason


@on_loop
async def test_message_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "monotonic", lambda: asyncio.get_running_loop().skipped)
    async with serving(tmp_path, messages=Rate(1 / 8, 3)) as server:
        x, o = await full_room(server.url)
        answers = [await o.ask("roll", ply=0) for _ in range(4)]
        assert [answer["error"] for answer in answers] == ["turn", "turn", "turn", "rate"]
        assert answers[-1]["retry_after"] == pytest.approx(8, abs=0.002)
        await skip(8)
        await play([x, o], X_WINS[:2])


@on_loop
async def test_chat_rate_does_not_hold_up_moves(tmp_path):
    async with serving(tmp_path, chat=Rate(NEVER, 2)) as server:
        x, _ = await full_room(server.url)
        assert [(await x.ask("chat", text="hi")).get("error") for _ in range(3)] == [None, None, "rate"]
        assert (await x.ask("move", ply=0, move="1,1"))["type"] == "moved"


@pytest.mark.parametrize("watch", [False, True])
@on_loop
async def test_the_chat_limit_outlasts_a_connection_and_an_empty_room(tmp_path, watch):
    async with serving(tmp_path, chat=Rate(NEVER, 1)) as server:
        maker, errors = await create(server.url), []
        await maker.socket.close()
        for _ in range(2):
            await eventually(lambda: not server.lobby.loaded)
            wire = await join(server.url, maker.first["code"], token=maker.first["token"], watch=watch)
            errors.append((await wire.ask("chat", text="hi")).get("error"))
            await wire.socket.close()
        assert errors == [None, "rate"]


@on_loop
async def test_large_games_share_a_budget_and_cannot_shut_out_small_ones(tmp_path):
    async with serving(tmp_path, memory=3, rooms=30) as server:
        first = await create(server.url, "S16 N4 D4")
        assert "3 MiB" in (await create(server.url, "S16 N4 D4")).first["message"]
        await play(await full_room(server.url), X_WINS)
        await first.socket.close()
        await eventually(lambda: first.first["code"] not in server.lobby.loaded)
        second = await create(server.url, "S16 N4 D4")
        assert second.first["seat"] == "p1"
        assert (await join(server.url, first.first["code"])).first["error"] == "full"


@on_loop
async def test_an_unanswered_ping_ends_the_connection(tmp_path):
    async with serving(tmp_path) as server:
        x = await create(server.url)
        x.socket.transport.pause_reading()
        await skip(1.5 * PING_SECONDS)  # by when it has been sent
        assert server.sockets
        await skip(PING_SECONDS)
        await eventually(lambda: not server.sockets)
        x.socket.transport.resume_reading()
        assert await x.closed() == 1011


@on_loop
async def test_pings_are_counted_too(tmp_path):
    async with serving(tmp_path, messages=Rate(NEVER, 5)) as server:
        x = await create(server.url)
        for _ in range(5):
            await (await x.socket.ping())
        await x.socket.ping()
        assert await x.closed() == 1006  # dropped, with no closing frame


@on_loop
async def test_wrong_codes_lock_out_an_address_but_not_its_seats(tmp_path):
    async with serving(tmp_path, behind_proxy=True, wrong_codes=Rate(NEVER, 3)) as server:
        room = (await create(server.url)).first
        answers = [(await join(server.url, f"{n:015}", address=f"192.0.2.{n + 9}, {HERE}")).first for n in range(4)]
        assert [answer["error"] for answer in answers] == ["code", "code", "code", "rate"]
        assert (await join(server.url, room["code"], address=HERE)).first["error"] == "rate"
        assert (await join(server.url, room["code"], address=HERE, token=room["token"])).first["seat"] == "p1"
        assert (await join(server.url, room["code"], address=THERE)).first["seat"] == "p2"


@pytest.mark.parametrize("form", ["192.0.2.{}:{}", "[2001:db8:{}::1]:{}"])
@on_loop
async def test_a_forwarded_port_neither_joins_players_nor_parts_one(tmp_path, form):
    async with serving(tmp_path, behind_proxy=True, wrong_codes=Rate(NEVER, 1)) as server:
        addresses = [form.format(host, port) for host, port in ((1, 50001), (2, 50001), (1, 50002))]
        errors = [(await join(server.url, "0" * 15, address=address)).first["error"] for address in addresses]
        assert errors == ["code", "code", "rate"]


@on_loop
async def test_a_forwarded_address_is_believed_only_behind_a_proxy(tmp_path):
    async with serving(tmp_path, wrong_codes=Rate(NEVER, 1)) as server:
        errors = [(await join(server.url, "0" * 15, address=address)).first["error"] for address in (HERE, THERE)]
        assert errors == ["code", "rate"]


@on_loop
async def test_a_full_server_gives_up_only_a_finished_and_empty_room(tmp_path):
    async with serving(tmp_path, rooms=2) as server:
        kept, finished = await create(server.url), await create(server.url)
        await finished.ask("resign")
        assert "2 rooms" in (await create(server.url)).first["message"]
        await finished.socket.close()
        await eventually(lambda: finished.first["code"] not in server.lobby.loaded)
        new = await create(server.url)
        assert set(server.lobby.rooms) == {kept.first["code"], new.first["code"]}


@pytest.mark.parametrize(
    ("limit", "error", "others_too"),
    [
        ({"connections": 2}, "full", True),
        ({"connections_per_address": 2}, "full", False),
        ({"rooms_per_address": 2}, "full", False),
        ({"arrivals": Rate(NEVER, 2)}, "rate", False),
    ],
)
@on_loop
async def test_limits_on_a_server_and_on_an_address(tmp_path, limit, error, others_too):
    async with serving(tmp_path, behind_proxy=True, **limit) as server:
        addresses = (HERE, HERE, HERE, THERE, None, None, None)
        errors = [(await create(server.url, address=address)).first.get("error") for address in addresses]
        assert errors == [None, None, error, *[error if others_too else None] * 4]


@on_loop
async def test_watchers_are_limited_and_players_are_not_kept_out_by_them(tmp_path):
    async with serving(tmp_path, watchers=1) as server:
        code = (await create(server.url)).first["code"]
        assert [(await join(server.url, code, watch=True)).first.get("error") for _ in range(2)] == [None, "full"]
        assert (await join(server.url, code)).first["seat"] == "p2"


@on_loop
async def test_an_idle_room_is_closed_for_good(tmp_path):
    async with serving(tmp_path) as server:
        idle, busy = await create(server.url), await full_room(server.url)
        for room in server.lobby.rooms.values():
            room.active -= 25 * 3600
        await play(busy, ["1,1"])
        await server.lobby.sweep()
        assert (await idle.next())["message"] == "the room was closed after 86400 s without a move"
        assert await idle.closed() == 1008
    async with serving(tmp_path) as server:
        assert list(server.lobby.rooms) == [busy[0].first["code"]]
        server.lobby.rooms[busy[0].first["code"]].active -= 25 * 3600
        await skip(SWEEP_SECONDS)
        await eventually(lambda: not server.lobby.rooms)


@on_loop
async def test_a_connection_that_says_nothing_is_closed(tmp_path):
    async with serving(tmp_path) as server:
        wire = await Wire.open(server.url)
        await skip(ServerLimits.greeting_seconds)
        assert ((await wire.next())["error"], await wire.closed()) == ("idle", 1000)


@on_loop
async def test_a_client_that_stops_reading_is_dropped_and_holds_up_no_one(tmp_path):
    plenty = Rate(1e6, 10**6)
    async with serving(tmp_path, moves=10, messages=plenty, chat=plenty) as server:
        x, o = await full_room(server.url)
        deaf = await join(server.url, x.first["code"])
        deaf.socket.transport.pause_reading()
        room = server.lobby.loaded[x.first["code"]]
        for peer in room.peers:  # or the system would hold megabytes for it first
            peer.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        for _ in range(5000):
            await x.send("chat", text="🙂" * 500)
            await asyncio.gather(x.next(), o.next())
            if len(room.peers) == 2:
                break
        assert {peer.seat for peer in room.peers} == {0, 1}
        await play([x, o], X_WINS)
        deaf.socket.transport.abort()


@pytest.mark.parametrize(
    ("allowed", "admitted"),
    [((), False), (("https://other.test",), False), (("HTTPS://a.test/",), True), (("*",), True)],
)
@on_loop
async def test_a_browsers_origin_needs_the_flag(tmp_path, allowed, admitted):
    async with serving(tmp_path, origins=allowed) as server:
        assert (await create(server.url)).first["seat"] == "p1"
        if admitted:
            browser = await Wire.open(server.url, origin="https://a.test")
            assert (await browser.ask("create", version=1, game="classic"))["seat"] == "p1"
        else:
            with pytest.raises(InvalidStatus) as refused:
                await Wire.open(server.url, origin="https://a.test")
            assert refused.value.response.status_code == 403 and b"--allow-origin" in refused.value.response.body
