"""The page's jobs, as a process of ninefold/web/pool.py does them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, get_type_hints

import msgspec

from engine.errors import InputError, printable
from engine.jobs import deep_stacks
from ninefold.play.words import use_language
from ninefold.web import advice, menu, positions, records

JOBS: dict[str, Callable[[Any], object]] = {
    job.__name__: job
    for job in (
        *(menu.start, menu.form, menu.sequel, menu.invite),
        *(positions.position, positions.check, positions.lines, positions.lesson),
        *(records.save, records.load),
        advice.think,
    )
}
"""Each takes one request, whose type is its annotation."""
MAX_DETAIL = 300

_thread = ThreadPoolExecutor(1)


def answer(name: str, body: bytes) -> tuple[int, bytes]:
    job = JOBS[name]
    try:
        request = msgspec.json.decode(body, type=get_type_hints(job)["request"])
        use_language(request.language)
        return 200, msgspec.json.encode(job(request))
    except (InputError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return 400, msgspec.json.encode({"error": printable(str(error)[:MAX_DETAIL])})


def answer_on_deep_stack(name: str, body: bytes) -> tuple[int, bytes]:
    """A search may need more stack than a process's main thread has."""
    with deep_stacks():
        answering = _thread.submit(answer, name, body)
    return answering.result()
