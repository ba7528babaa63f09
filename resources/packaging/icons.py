"""Renders resources/icon.svg as icon.ico (Windows) and icon.icns (macOS). Run it when the SVG changes."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SOURCE = Path(__file__).resolve().parents[1] / "icon.svg"


def rendered(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


if __name__ == "__main__":
    for suffix, sizes in ((".ico", (256, 128, 64, 48, 32, 24, 16)), (".icns", (1024, 512, 256, 128, 64, 32))):
        largest, *others = map(rendered, sizes)
        largest.save(SOURCE.with_suffix(suffix), append_images=others)
