"""On every screen, in both languages and at three sizes, nothing overflows and the main action is in sight."""

import os

import pytest

from ninefold.play.lessons import STEPS, Attempt, Demo
from ninefold.play.words import LANGUAGES, catalogue_of
from tests.ninefold.play.rig import X_WINS

FAULTS = """([main, innerWidth, innerHeight]) => {
    const root = document.querySelector("dialog") ?? document.body;
    const name = (element) => `${element.tagName}.${element.className} ${element.textContent.slice(0, 30)}`;
    const box = (element) => element.getBoundingClientRect();
    const isWide = document.documentElement.scrollWidth > innerWidth || visualViewport.scale < 1;
    const faults = isWide ? ["the page is wide"] : [];
    for (const element of root.querySelectorAll("button, .button, select, .card, .row, table, h1, h2, p, .actions")) {
        if (element.closest(".unseen, .list") || !element.offsetParent) continue;
        const clipped = getComputedStyle(element).textOverflow === "ellipsis" || element.matches("select");
        const { left, right } = box(element);
        if (right > innerWidth + 1 || left < -1) faults.push(`${name(element)} is off the side`);
        if (!clipped && element.scrollWidth > element.clientWidth + 1) faults.push(`${name(element)} overflows`);
    }
    for (const selector of main) {
        const element = root.querySelector(selector);
        const { x, y, width, height, top, bottom } = box(element);
        const front = document.elementFromPoint(x + width / 2, y + height / 2);
        if (top < 0 || bottom > innerHeight + 1 || !element.contains(front))
            faults.push(`${name(element)} is out of sight`);
    }
    return faults;
}"""
GAME = (".board", ".actions > :first-child", ".actions > :last-child")


@pytest.mark.parametrize("size", ["phone", "sideways", "desktop"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen(visitor, language, size):
    person, _, faults = visitor(size, locale=language), catalogue_of(language).gettext, []

    def check(screen, *main, who=person):
        for selector in main:
            who.page.locator(selector).first.wait_for(state="attached")
        faults.extend(
            f"{screen}: {fault}" for fault in who.page.evaluate(FAULTS, [main, *who.page.viewport_size.values()])
        )
        if folder := os.environ.get("NINEFOLD_PICTURES"):
            who.page.screenshot(path=f"{folder}/{language}-{size}-{screen}.png")

    def in_a_dialog(button, main):
        person.press(_(button))
        check(button, main)
        person.page.keyboard.press("Escape")

    person.go()
    check("home", ".games h2")
    in_a_dialog("Settings", ".swatches")
    for spec in ("gomoku", "triumph", "tachon"):
        person.go(f"new/{spec}").sees(
            ".preview h1", {"gomoku": "Gomoku", "triumph": "Triumph", "tachon": "Tachón"}[spec]
        )
        check(f"form of {spec}", ".starter button")
    person.go("leaderboard")
    check("leaderboard", "table", ".sheet .primary")
    person.go("room/1")
    check("bad link", "[role=alert] + .buttons .primary")
    for place, (_lesson, step) in enumerate(STEPS):
        person.go(f"learn/{place}").page.wait_for_selector(
            f"[data-key=on][href$='/{place + 1}'], [href='#new/ultimate']"
        )
        if not isinstance(step, Demo) and size == "phone":
            person.move((attempt := Attempt(place)).game.format_move(attempt.next_move()))
            person.page.wait_for_selector(".right")
        check(f"lesson {place}", ".board", "[data-key=on]")
    for spec, moves in (
        ("ultimate-cube", ["4,4,4", "3,3,3"]),
        ("triumph", ["r3"]),
        ("tachon", ["r2"]),
        ("L4 S9 T4", []),
    ):
        person.resume(spec, moves, ["person", *["normal"] * (3 if "T4" in spec else 1)])
        check(spec, *GAME)
    in_a_dialog("Resign", ".primary")
    person.resume("classic", X_WINS)
    check("result", *GAME)
    in_a_dialog("Save the game", ".row button")
    person.press(_("Review"))
    person.page.locator(".list .fault").first.click()
    person.page.wait_for_selector(".comment button")
    person.page.evaluate("scrollTo(0, 0); document.querySelector('aside').scrollTo(0, 0)")
    check("review", *GAME, ".comment button", ".graph")
    in_a_dialog("Play on from here", ".primary")
    person.go()
    check("home with games", ".kept li .button")

    person.go("new/classic").page.locator("[data-key='seat 1']").select_option(label=_("A friend online"))
    person.page.get_by_label(_("Your name")).fill("W" * 32)
    person.press(_("Create an invite"))
    check("invite", ".lobby .primary")
    guest = visitor(size, locale=language)
    guest.page.goto(person.page.url)
    check("invitation", ".lobby .primary", who=guest)
    guest.page.locator(".lobby .primary").click()
    person.page.wait_for_selector(".grid.live")
    check("room", *GAME)
    person.press(_("Resign"))
    person.press(_("Resign"))
    person.press(_("Rematch"))
    guest.button(_("Decline")).wait_for()
    check("offer", *GAME, who=guest)
    assert not faults, "\n".join(faults)
