"""Every way that a command can end becomes an exit status and, at most, a line or two on stderr."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

import click
import platformdirs

from kmeans_gui.cli.commands import kmeans_cli
from kmeans_gui.errors import Cancelled, StudioError

PROBLEM, INTERRUPTED, PIPE_CLOSED = 1, 130, 141


def exit_status(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A column's name may not fit the console's encoding.
    try:
        with kmeans_cli.make_context("kmeans-cli", list(arguments)) as context:
            kmeans_cli.invoke(context)
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (Cancelled, KeyboardInterrupt):
        return _end("Stopped.", INTERRUPTED)
    except BrokenPipeError:  # Whoever read the output has seen enough.
        _discard_output()
        return PIPE_CLOSED
    except StudioError as error:
        hint = "\nAdd --help to see the import options." if "import options" in str(error) else ""
        return _end(f"Error: {error}{hint}")
    except MemoryError:
        return _end("Error: There is not enough memory. Close other programs, or use fewer rows or columns.")
    except OSError as error:
        _discard_output()
        return _end(f"Error: {error.strerror or error}. Check the files named, and where the output goes.")
    except BaseException as error:  # A panic in a Rust library is no Exception.
        return _end(_unexpected(error))
    return 0


def _discard_output() -> None:
    """Python would otherwise try again to write it at exit, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _end(message: str, status: int = PROBLEM) -> int:
    with suppress(OSError):
        click.echo(message, err=True)
    return status


def _unexpected(error: BaseException) -> str:
    message = f"Unexpected error: {traceback.format_exception_only(error)[0].splitlines()[0]}"
    with suppress(OSError):
        log = platformdirs.user_log_path("kmeans-studio", ensure_exists=True) / "command-line.log"
        log.write_text("".join(traceback.format_exception(error)), encoding="utf-8", errors="replace")
        message += f"\nThe details, for a bug report, are in {log}."
    return message
