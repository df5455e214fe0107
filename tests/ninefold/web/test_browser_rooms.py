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


def follow(guest, link, name, choice="Take a seat"):
    guest.page.goto(link)
    guest.page.get_by_label("Your name").fill(name)
    guest.page.locator(".lobby").get_by_role("button", name=choice).click()
    guest.sees(".top", "(you)" if choice == "Take a seat" else "You are watching")
    expect(guest.page.locator(".lobby form")).to_have_count(0)
    return guest


def alternate(players, moves, start=0):
    for ply, move in enumerate(moves, start):
        players[ply % len(players)].at(ply)
        players[ply % len(players)].move(move)


def test_two_browsers_play_chat_and_meet_again_through_a_restart(visitor, server):
    ann = visitor().start("classic", HERE, FRIEND, name="Ann")
    link = link_of(ann)
    expect(ann.page.get_by_role("img", name="The link as a QR code")).to_be_visible()
    watcher = follow(visitor(), link, "Cy", "Watch")
    bob = follow(visitor("phone"), link, MARKUP)
    ann.sees(".status", "Your turn")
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
    for person, result in ((ann, "You win"), (bob, "You lose"), (watcher, "has won")):
        person.sees(".status", result)
        assert not any("think" in url for url in person.requests) and person.page.locator(".evaluation").is_hidden()
    assert ann.kept()["holdings"][0]["token"] not in link + ann.page.url

    ann.press("Rematch")
    bob.press("Decline")
    ann.sees("#toast", "does not want a rematch")
    bob.press("Rematch")
    ann.sees(".remarks", "offers a rematch")
    bob.press("Withdraw the offer")
    ann.press("Rematch")
    bob.sees(".remarks", "Ann offers a rematch")
    ann.page.reload()
    ann.sees(".remarks", "Waiting for the rematch")
    bob.press("Accept")
    watcher.press("Watch the rematch")
    expect(watcher.page.locator(".seats bdi")).to_have_text([MARKUP, "Ann"])
    alternate([bob, ann], X_WINS[:1])
    ann.at(1)
    ann.sees(".said", MARKUP)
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
            ann.sees(".status", "You lose")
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
    follow(bob, link_of(ann), "Bob")
    bob.sees(".seats", "Engine (easy)")
    bob.at(1)
    second = ann.page.context.new_page()
    second.goto(ann.page.url)
    ann.sees(".status", "another window")
    second.close()
    ann.press("Play here")
    ann.page.wait_for_selector(".grid.live")
    bob.go("room/111-111-111-111-111").sees("main", "No room has this invite code")


def test_a_seat_is_chosen_given_up_and_taken_later(visitor):
    flag, heart = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f", "\U0001fa77"
    ann = visitor().start("classic", HERE, FRIEND, name=flag + heart * 20)
    link, bob = link_of(ann), visitor().go()
    bob.store("settings", {"name": "B" * 40})
    bob.page.goto(link.replace("#", "%23") + ".")
    bob.sees(".lobby h2", f"{flag}{heart * 20}\u2069 invites you to Classic")
    bob.page.get_by_label("Your name").fill("C" * 33)
    bob.page.keyboard.press("Enter")
    expect(bob.page.get_by_label("Your name")).to_have_value("")
    follow(bob, link, "Bob", "Watch").page.go_back()
    bob.sees(".lobby", "Take a seat")
    ann.sees(".seats", "(free)")
    follow(bob, link, "Bob")
    alternate([ann, bob], X_WINS[:2])
    ann.page.goto(link + ".")
    ann.press("Leave the seat")
    ann.press("Give it up")
    bob.sees(".status", "Waiting for a friend")
    follow(ann, link, "Anne")
    alternate([ann, bob], X_WINS[2:3], 2)
    bob.at(3)


def test_a_screen_that_was_left_takes_no_press_while_the_next_loads(visitor):
    ann = visitor().start("classic", HERE, FRIEND, name="Ann")
    link = link_of(ann)
    bob = follow(visitor(), link, "Bob")
    ann.sees(".status", "Your turn")
    box = ann.button("Leave the seat").bounding_box()
    ann.hold("position")
    with ann.page.expect_request("**/api/position"):
        ann.page.goto(link + ".")
    ann.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert ann.page.locator("dialog[open]").count() == 0
    ann.release()
    ann.press("Leave the seat")
    ann.press("Give it up")
    bob.sees(".status", "Waiting for a friend")


def test_a_room_that_has_expired_says_so_and_can_be_reviewed(visitor, tmp_path):
    from tools.browser import PageServer

    server = PageServer(tmp_path, "--max-idle", "3")
    try:
        ann = visitor(url=server.url).start("classic", HERE, FRIEND, name="Ann")
        ann.sees(".status", "This room has closed")
        expect(ann.page.locator(".actions button:not(.quiet)")).to_have_text(["Choose a game", "Review"])
        assert not ann.page.locator(".chat form").is_visible() and not ann.page.locator(".lobby").is_visible()
        ann.go().sees(".kept", "Finished")
    finally:
        assert server.kill() == ""
