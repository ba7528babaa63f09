"""Still pictures become a GIF."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from kmeans_gui.files import replacing
from kmeans_gui.progress import Token

_PALETTE_STILLS = 4
_EXACT_COLOURS = 16


class Still(NamedTuple):
    image: QImage
    milliseconds: int


def write_gif(stills: Sequence[Still], path: Path, token: Token) -> str:
    """All stills share one palette, so that nothing flickers and only what changes is stored."""
    size = stills[0].image.width(), stills[0].image.height()
    matcher, palette = _palettes(stills, size)

    def frames() -> Iterator[Image.Image]:
        for index, still in enumerate(stills):
            token.advance(index / len(stills))
            frame = _matched(_pixels(still, size), matcher)
            frame.putpalette(palette)
            yield frame

    with replacing(path) as draft:
        rest, durations = frames(), [still.milliseconds for still in stills]
        next(rest).save(
            draft, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
        )
    return f"Wrote the animation to {path}."


def _pixels(still: Still, size: tuple[int, int]) -> Image.Image:
    image = still.image.convertToFormat(QImage.Format.Format_RGB888)
    own_size = image.width(), image.height()
    return Image.frombytes(
        "RGB", own_size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()
    ).resize(size)


def _palettes(stills: Sequence[Still], size: tuple[int, int]) -> tuple[Image.Image, bytes]:
    """One to match pixels to, and the one to store.

    Matching is coarse and would tint a white background, so the second has the commonest colours exactly.
    """
    sheet = Image.new("RGB", (size[0], size[1] * _PALETTE_STILLS))
    for index in range(_PALETTE_STILLS):
        still = stills[index * (len(stills) - 1) // (_PALETTE_STILLS - 1)]
        sheet.paste(_pixels(still, size), (0, index * size[1]))
    matcher = sheet.quantize(method=Image.Quantize.MEDIANCUT)
    stored = np.array(matcher.getpalette(), np.uint8).reshape(-1, 3)
    counted: list[Any] = sheet.getcolors(sheet.width * sheet.height) or []
    for _, colour in sorted(counted)[-_EXACT_COLOURS:]:
        stored[np.asarray(_matched(Image.new("RGB", (1, 1), colour), matcher)).item()] = colour
    return matcher, stored.tobytes()


def _matched(image: Image.Image, matcher: Image.Image) -> Image.Image:
    return image.quantize(palette=matcher, dither=Image.Dither.NONE)
