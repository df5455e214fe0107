"""Browsers in a room, with each other and with a terminal."""

import subprocess

import pytest

from tests.driver import NINEFOLD, PATIENCE
from tests.ninefold.play.rig import X_WINS

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need the extra `browser`").expect

HERE, FRIEND = "A person here", "A friend online"
MARKUP = "<img src=x><b>hi</b>"


def link_of(host):
    return host.page.get_by_label("Invite link").input_value()


def follow(guest, link, name):
    guest.page.goto(link)
    guest.page.get_by_label("Your name").fill(name)
    guest.press("Take a seat")
    guest.page.wait_for_selector(".game")
    return guest


def alternate(players, moves, start=0):
    for ply, move in enumerate(moves, start):
        players[ply % len(players)].at(ply)
        players[ply % len(players)].move(move)


def test_two_browsers_play_chat_and_meet_again_through_a_restart(visitor, server):
    ann = visitor().start("classic", HERE, FRIEND, name="Ann")
    link = link_of(ann)
    expect(ann.page.get_by_role("img", name="The link as a QR code")).to_be_visible()
    bob = follow(visitor("phone"), link, MARKUP)
    watcher = follow(visitor(), link, "Cy")
    ann.sees(".seats", MARKUP)
    ann.sees(".chat", "1 watching")
    alternate([ann, bob], X_WINS[:2])
    bob.page.get_by_label("Say something").fill(MARKUP)
    bob.press("Send")
    watcher.sees(".said", f"{MARKUP} {MARKUP}")
    assert watcher.page.locator("main img").count() == 0
    bob.page.reload()
    alternate([ann, bob], X_WINS[2:3], 2)
    bob.at(3)

    assert server.kill() == ""
    bob.sees(".status", "reconnecting")
    server.start()
    alternate([ann, bob], X_WINS[3:], 3)
    for person in (ann, bob, watcher):
        person.sees(".status", "has won")
        assert not any("think" in url for url in person.requests) and person.page.locator(".evaluation").is_hidden()
    assert ann.recall("rooms")[link.rpartition("/")[2]]["holdings"][0]["token"] not in link + ann.page.url

    ann.press("Rematch")
    ann.sees(".status", "Waiting for a friend")
    bob.press("Accept the rematch")
    watcher.press("Watch the rematch")
    expect(watcher.page.locator(".seats bdi")).to_have_text([MARKUP, "Ann"])
    alternate([bob, ann], X_WINS[:1])
    ann.press("Resign")
    ann.press("Resign")
    bob.sees(".remarks", "O resigns.")
    bob.press("Review")
    bob.page.wait_for_selector(".analysis .lines button")


def test_a_browser_and_a_terminal_share_a_room(visitor, home):
    ann = visitor().start("classic", FRIEND, HERE, name="Ann")
    command = [NINEFOLD, "join", link_of(ann), "--name", "Bob"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bob:
        try:
            bob.stdin.write("say hello\n" + "".join(f"{move}\n" for move in X_WINS[::2]))
            bob.stdin.flush()
            for ply in (1, 3):
                ann.at(ply)
                ann.move(X_WINS[ply])
            ann.sees(".status", "has won")
            ann.sees(".said", "Bob hello")
            assert "x has won" in bob.communicate(timeout=PATIENCE)[0]
        finally:
            bob.kill()


def test_dice_an_engines_seat_and_a_seat_in_two_windows(visitor):
    ann = visitor("phone").start("tachon", HERE, FRIEND, name="Ann")
    bob = follow(visitor(), link_of(ann), "Bob")
    ann.page.locator(".die.ready").tap()
    ann.at(1)
    ann.move("a")
    expect(bob.page.locator(".side.team1 .crossed")).to_have_count(1)

    ann.start("L3 S5 T3", "Engine (easy)", HERE, FRIEND, name="Ann")
    bob.page.goto(link_of(ann))  # who has a name by now, and is seated at once
    bob.sees(".seats", "Engine (easy)")
    bob.at(1)
    second = ann.page.context.new_page()
    second.goto(ann.page.url)
    ann.sees(".status", "another window")
    second.close()
    ann.press("Play here")
    ann.page.wait_for_selector(".grid.live")
    bob.go("room/111-111-111-111-111").sees("main", "no room has the invite code")
