"""The stated limits, and the check that a job fits in memory."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from kmeans_gui.errors import LimitError

MAX_ROWS = 100_000_000
MAX_COLUMNS = 20_000
MAX_COVARIANCE_COLUMNS = 2_000  # for the distances other than Euclidean, whose time is cubic in columns
MAX_CLUSTERS = 10_000
MAX_UNPACKED_BYTES = 16 * 2**30

# Asking the system costs more than a small job does.
_ALWAYS_FITS = 32 * 2**20
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller name in /proc/self/cgroup (none in version 2): the cap, and the use apart from cache.
_GROUP_FILES = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def require_memory(n_bytes: float, doing: str) -> None:
    """Refuse at once a job that would run out of memory. `doing` starts the message: "Opening big.csv"."""
    if n_bytes > _ALWAYS_FITS and n_bytes > (available := available_memory()):
        raise LimitError(
            f"{doing} needs about {n_bytes / 2**30:.2f} GB of memory, and {available / 2**30:.2f} GB is "
            "free. Close other programs, or use fewer rows or columns."
        )


def available_memory() -> int:
    """What the machine has free, or less under a cap such as `ulimit -v` or a container's."""
    return max(min([psutil.virtual_memory().available, *_process_room(), *_group_room()]), 0)


def _process_room() -> Iterator[int]:
    if psutil.LINUX:
        process = psutil.Process()
        use = process.memory_info()
        for kind, used in ((psutil.RLIMIT_AS, use.vms), (psutil.RLIMIT_DATA, use.data)):
            if (cap := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                yield cap - used


def _group_room() -> Iterator[int]:
    """psutil reports the host's memory even inside a container."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controller, name = line.split(":", 2)
        if controller in _GROUP_FILES:
            cap_file, use_key = _GROUP_FILES[controller]
            group = Path(name.lstrip("/"))
            for folder in (_GROUPS / controller / each for each in (group, *group.parents)):
                with suppress(OSError, KeyError, ValueError):  # not mounted, or "max"
                    uses = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield int((folder / cap_file).read_text()) - int(uses[use_key])
