"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from kmeans_gui.errors import FileError

_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another disk.",
    errno.EDQUOT: "Free some space, or choose another disk.",
    errno.EFBIG: "Choose another disk.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
}
_USUAL_REMEDY = "Choose another folder, or close the file if it is open elsewhere."


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft path beside `target`; the draft takes its place only if the block succeeds."""
    with _failure_reported(target):
        real = _place_of(target)
        mark = f".{zlib.crc32(os.fsencode(real.name)):08x}"
        _remove_abandoned(real.parent, mark)
        draft = real.with_name(f"{mark}-{os.getpid()}-{secrets.token_hex(4)}.partial{target.suffix}")
        draft.touch(exist_ok=False)
        try:
            if real.exists():
                shutil.copymode(real, draft)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(real)
        finally:
            with suppress(OSError):
                draft.unlink()


def refuse_overwriting(target: Path, *inputs: Path | str | None) -> None:
    """Keep an output from replacing one of the files that it was made from."""
    for source in filter(None, inputs):
        with suppress(OSError):  # One of the two is no file.
            if target.samefile(source):
                raise FileError(
                    f"{target.name} is an input file and is never overwritten. Choose another name."
                )


def _place_of(target: Path) -> Path:
    """The file to replace: a link stays a link."""
    if not target.parent.is_dir():
        raise FileError(
            f"Cannot write {target}: there is no folder {target.parent}. Create it, or choose another."
        )
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise FileError(
            f"Cannot write {target}: it is read-only or not an ordinary file. Choose another name."
        )
    return Path(os.path.realpath(target))


def _remove_abandoned(folder: Path, mark: str) -> None:
    """A process that was killed outright leaves its draft, until the same file is next written."""
    for draft in folder.glob(f"{mark}-*-*.partial*"):
        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(draft.name.split("-")[1])):
                draft.unlink()


@contextmanager
def _failure_reported(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, _USUAL_REMEDY)
        raise FileError(f"Cannot write {target}: {error.strerror or error}. {remedy}") from error
