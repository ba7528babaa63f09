"""Shared by the tests of the views that plot rows."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from kmeans_gui.tables.samples import REAL
from kmeans_gui.workflow import palette
from tests.ui.driving import open_table, run_to_end, settle

IRIS = REAL[0]
LEFT, PLAIN, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
)


def show(studio, source, tab="Scatter", k=None, **settings):
    """Open a table in a tab; with `k`, cluster it too."""
    open_table(studio, source)
    if k:
        studio.session.change_settings(n_clusters=k, **settings)
        run_to_end(studio)
    view = studio.tabs.open(tab)
    settle(studio)
    return view


def write_table(folder, **columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    (path := folder / "table.csv").write_text("\n".join(",".join(map(str, line)) for line in lines), "utf-8")
    return path


def blobs(folder, n_rows, n_columns=2, k=3):
    random = np.random.default_rng(0)
    rows = random.uniform(-20, 20, (k, n_columns))[np.arange(n_rows) % k] + random.normal(
        size=(n_rows, n_columns)
    )
    return write_table(folder, **{f"x{j}": column.round(3) for j, column in enumerate(rows.T)})


def pixels(view):
    """(height, width, 3) as painted now."""
    image = view.stage.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)[..., :3]


def styles_at(view, places):
    """The palette style, or -1 for grey, whose hue is painted at each pixel on the white background."""
    across, down = np.asarray(places).astype(int).T
    inks = 255 - np.array([QColor(palette.colour(style)).getRgb()[:3] for style in range(-1, 4)])
    painted = 255 - pixels(view)[down, across]
    assert painted.any(axis=1).all(), "nothing is painted there"
    return (painted @ (inks.T / np.linalg.norm(inks, axis=1))).argmax(axis=1) - 1


def row_pixels(view, panel=0):
    return view.panels[panel].pixels_of_rows(slice(None))


def lone_rows(view, panel=0):
    """The rows that no other row, and no centre, is drawn over."""
    places, frame = row_pixels(view, panel), view.session.frame
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(len(places)) * 99
    is_lone = gaps.min(axis=1) > view.points.pictures[panel].parts[0].diameter + 2
    if frame:
        centres = view.panels[panel].pixels_of(frame.trail.reshape(-1, frame.trail.shape[2]))
        is_lone &= np.linalg.norm(places[:, None] - centres, axis=2).min(axis=1) > 20
    assert is_lone.sum() > 3
    return np.flatnonzero(is_lone)


def point(pixel):
    return QPoint(round(pixel[0]), round(pixel[1]))


def click(studio, pixel, button=LEFT, keys=PLAIN):
    QTest.mouseClick(studio.tabs.view.stage, button, keys, point(pixel))
    settle(studio)


def drag(studio, start, end, keys=PLAIN):
    stage = studio.tabs.view.stage
    QTest.mousePress(stage, LEFT, keys, point(start))
    for share in (0.5, 1):
        QTest.mouseMove(stage, point(np.add(start, np.subtract(end, start) * share)))
    QTest.mouseRelease(stage, LEFT, keys, point(end))
    settle(studio)


def hover(studio, pixel):
    """The markup of the card for that place, or nothing."""
    view = studio.tabs.view
    view.stage.hovered.emit(tuple(pixel))
    settle(studio)
    return view.pointing.card.markup if view.pointing.card else ""


def switch(studio, option):
    studio.tabs.view.show_menu.options[option].trigger()
    settle(studio)
