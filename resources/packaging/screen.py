"""A virtual X screen with a keyboard, to work the app from outside. Linux only: it takes Xvfb and xdotool."""

import os
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

_WIDTH, _HEIGHT = 1280, 720


def wait_for(condition: Callable[[], object], what: str, pause: float = 0.1, seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:g} s in vain for {what}.")
        time.sleep(pause)


class Screen:
    def __init__(self, display: str, frame_buffer: Path) -> None:
        self.variables = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        # An XWD file: a header, 12 bytes for each colour of a map, then the pixels.
        header = np.fromfile(frame_buffer, "u1", 100).tobytes()
        header_size, *_, n_colours = struct.unpack_from(">20I", header)
        offset = header_size + 12 * n_colours
        self.pixels = np.memmap(frame_buffer, "u1", "r", offset, (_HEIGHT, _WIDTH, 4))[..., 2::-1]  # RGB

    def is_painted(self) -> bool:
        """The empty screen has one colour and a blank window adds another; text and lines add many."""
        return len(np.unique(self.pixels[::8, ::2, 1])) > 8

    def press(self, *keys: str) -> None:
        self._xdotool("key", "--delay", "150", *keys)

    def type(self, text: str) -> None:
        self._xdotool("type", "--", text)

    def find(self, title: str) -> list[str]:
        """The shown windows whose title matches a regular expression."""
        return self._xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title: str) -> None:
        """Wait for a window and give it the keyboard, as a window manager would."""
        wait_for(lambda: self.find(title), f"a window called {title}")
        self._xdotool("windowfocus", "--sync", self.find(title)[0])

    def _xdotool(self, *arguments: str) -> str:
        variables = os.environ | self.variables
        return subprocess.run(
            ["xdotool", *arguments], env=variables, stdout=subprocess.PIPE, text=True
        ).stdout


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["-screen", "0", f"{_WIDTH}x{_HEIGHT}x24", "-nolisten", "tcp", "-nocursor", "-noreset"]
        command = ["Xvfb", "-displayfd", "1", "-fbdir", folder, *options]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                yield Screen(f":{int(server.stdout.readline())}", Path(folder, "Xvfb_screen0"))
            finally:
                server.terminate()
