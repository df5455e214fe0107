"""What a `Pool` and a `Cluster` both offer."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from engine.errors import InputError

Answer = TypeVar("Answer")


class WorkerError(InputError):
    """The work cannot be done, by a fault of the place where it runs."""


class WorkerKilled(WorkerError):
    """A process of a pool died in the middle of a call. The pool can still be used."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many calls they can run at once, just now."""

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        """Queue a call. It travels as a pickle, and so does what it returns or raises."""

    def close(self) -> None:
        """Abandon what is unfinished, and leave no process behind."""
