"""Still pictures become a GIF."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from PySide6.QtGui import QImage

from kmeans_gui.files import replacing
from kmeans_gui.progress import Token

_PALETTE_STILLS = 4


class Still(NamedTuple):
    image: QImage
    milliseconds: int


def write_gif(stills: Sequence[Still], path: Path, token: Token) -> str:
    """All stills share one palette, so that nothing flickers and only what changes is stored."""
    size = stills[0].image.width(), stills[0].image.height()
    palette = _palette(stills, size)

    def frames() -> Iterator[Image.Image]:
        for index, still in enumerate(stills):
            token.advance(index / len(stills))
            yield _pixels(still, size).quantize(palette=palette, dither=Image.Dither.NONE)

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


def _palette(stills: Sequence[Still], size: tuple[int, int]) -> Image.Image:
    sheet = Image.new("RGB", (size[0], size[1] * _PALETTE_STILLS))
    for index in range(_PALETTE_STILLS):
        still = stills[index * (len(stills) - 1) // (_PALETTE_STILLS - 1)]
        sheet.paste(_pixels(still, size), (0, index * size[1]))
    return sheet.quantize(method=Image.Quantize.FASTOCTREE)
