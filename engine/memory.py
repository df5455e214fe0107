"""The one buffer, of `Hash` MiB, that holds a search's tables and trees."""

import mmap
import os
import sys
from contextlib import suppress

from engine.errors import OptionError

MIB = 2**20
MAX_WARMED = 256 * MIB


def check_available(mebibytes: int) -> None:
    if sys.platform != "win32":
        physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // MIB
        if mebibytes > physical:
            raise OptionError(f"Hash {mebibytes} is more than this machine's {physical} MiB")
    allocate(mebibytes).close()


def allocate(mebibytes: int, warm: bool = False) -> mmap.mmap:
    """Zeroed memory. The system hands over each page when it is first touched; `warm` takes that time now.

    Huge pages make a table faster, but the first touch of one is too long a pause for a search on a short clock.
    """
    size = mebibytes * MIB
    try:
        if sys.platform == "win32":
            memory = mmap.mmap(-1, size)
        else:
            memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    except (OSError, OverflowError) as error:
        raise OptionError(f"the system refuses Hash {mebibytes} ({error}): set a smaller one") from None
    if warm:
        warmed = min(size, MAX_WARMED)
        if sys.platform == "linux":
            with suppress(OSError):  # a kernel without huge pages
                memory.madvise(mmap.MADV_HUGEPAGE, 0, warmed)
        memory[: warmed : mmap.PAGESIZE] = bytes(warmed // mmap.PAGESIZE)
    return memory
