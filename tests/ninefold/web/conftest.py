"""Playwright is imported only by what needs it: it is an extra."""

import pytest

from tests.ninefold.play.fixtures import context, english_in_colour  # noqa: F401


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other event loop can."""
    pytest.importorskip("playwright", reason="the page's tests need the extra `browser`")
    from tools.browser import chromium, find_chromium

    if not find_chromium():
        pytest.skip("the page's tests need chromium on the PATH, or NINEFOLD_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    from tools.browser import PageServer

    running = PageServer(tmp_path_factory.mktemp("rooms"))
    yield running
    assert running.kill() == ""


@pytest.fixture
def visitor(browser, server):
    """Each call gives another person, with a browser profile of their own. No script of theirs may fail."""
    from tests.ninefold.web.visitor import Visitor
    from tools.browser import SIZES

    visitors = []

    def arrive(size="desktop", url=None, browser=browser, **options):
        profile = browser.new_context(**SIZES[size], **{"reduced_motion": "reduce", "locale": "en"} | options)
        visitors.append(Visitor(profile.new_page(), url or server.url, size != "desktop"))
        return visitors[-1]

    yield arrive
    for person in visitors:
        person.page.context.close()
    assert [fault for person in visitors for fault in person.faults] == []
