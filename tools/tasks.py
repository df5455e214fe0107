"""Running the core's tasks without a session's overheads."""

from typing import Any

from cython_core.job import Job


def finished(task: Any, position: Any, **limits: Any) -> Any:
    """The task, after one thread has done it within a Job's `limits`."""
    task.start(position, Job(bytearray(1), **limits))
    task.run(0)
    return task
