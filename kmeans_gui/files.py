"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kmeans_gui.errors import FileError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft path beside `target`; the draft takes its place only if the block succeeds."""
    real = target.resolve()
    if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
        raise FileError(
            f"Cannot write {target}: it is read-only or not an ordinary file. Choose another name."
        )
    draft = real.with_name(f".{secrets.token_hex(4)}.partial{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        if real.exists():
            shutil.copymode(real, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(real)
    except OSError as error:
        raise FileError(
            f"Cannot write {target}: {error.strerror or error}. "
            "Choose another folder, or close the file if it is open elsewhere."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_overwriting(target: Path, *inputs: Path | None) -> None:
    """Keep an output from replacing one of the files that it was made from."""
    for source in inputs:
        if source and source.exists() and target.exists() and target.samefile(source):
            raise FileError(f"{target.name} is an input file and is never overwritten. Choose another name.")
