from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from kmeans_gui.errors import FileError
from kmeans_gui.ui import figures, theme
from kmeans_gui.workflow import palette
from tests.ui.driving import choose, run_to_end, save_figure, settle, wait_until
from tests.ui.views.reading import blobs_text, open_text, run_with, shown


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def has_colour(image, colour):
    return (pixels(image)[..., 2::-1] == QColor(colour).getRgb()[:3]).all(axis=2).any()


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("tab", ["Profiles", "Quality", "Choose k", "Runs"])
def test_the_svg_shows_what_the_png_shows(iris_studio, tmp_path, tab):
    run_to_end(iris_studio)
    run_with(iris_studio, n_clusters=4)
    figure = shown(iris_studio, tab).figure()
    save_figure(figure, tmp_path / "a.svg")
    expected = figures.figure_image(figure, 1)
    drawn = QImage(expected.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    ink = np.abs(pixels(expected) - pixels(expected)[0, 0]).sum()
    assert np.abs(pixels(drawn) - pixels(expected)).sum() < ink / 2
    assert "<image" not in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_png_fills_a_slide_and_the_clipboard_gets_the_same(iris_studio, tmp_path):
    run_to_end(iris_studio)
    figure = shown(iris_studio, "Quality").figure()
    save_figure(figure, tmp_path / "a.PNG")
    saved = QImage(str(tmp_path / "a.PNG"))
    assert saved.width() >= 1920
    assert all(has_colour(saved, palette.colour(cluster)) for cluster in range(3))
    iris_studio.menus.actions["Copy picture"].trigger()
    wait_until(lambda: not QApplication.activeModalWidget())
    assert (pixels(QApplication.clipboard().image()) == pixels(saved)).all()


@pytest.mark.parametrize("chart", ["Heat map", "Box plots"])
def test_a_scrolled_figure_is_saved_whole_and_names_stay_text(studio, tmp_path, chart):
    open_text(studio, tmp_path, blobs_text(40, 50, 2).replace("m0", "<b>x</b>", 1), k=2)
    view = shown(studio, "Profiles")
    choose(view.chart, chart)
    settle(studio)
    view.page.verticalScrollBar().setValue(300)
    assert view.page.verticalScrollBar().value() == 300
    save_figure(view.figure(), tmp_path / "a.svg")
    assert {"<b>x</b>", *(f"m{column}" for column in range(1, 50))} <= set(svg_texts(tmp_path / "a.svg"))


def test_a_figure_follows_the_theme(iris_studio):
    view = shown(iris_studio, "Profiles")
    before = theme.current()
    try:
        theme.apply(theme.DARK)
        settle(iris_studio)
        image = figures.figure_image(view.figure(), 1)
    finally:
        theme.apply(before)
    assert image.pixelColor(0, 0).name() == theme.DARK.background
    assert pixels(image)[..., :3].mean() < 90


def test_an_unknown_format_or_folder_is_refused_and_leaves_nothing(iris_studio, tmp_path):
    figure, folder = shown(iris_studio, "Profiles").figure(), tmp_path / "out"
    folder.mkdir()
    for path in (folder / "a.jpg", folder / "nowhere" / "a.png"):
        with pytest.raises(FileError):
            save_figure(figure, path)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("meanwhile", ["nothing", "cancel", "a new name"])
def test_a_long_figure_is_drawn_in_turns_and_is_whole_or_absent(
    iris_studio, tmp_path, save_to, monkeypatch, meanwhile
):
    monkeypatch.setattr("kmeans_gui.ui.paced._TURN_MS", 0)
    run_to_end(iris_studio)
    session, view, path = iris_studio.session, shown(iris_studio, "Profiles"), save_to(tmp_path / "a.png")
    iris_studio.menus.actions["Export picture"].trigger()
    dialog = QApplication.activeModalWidget()
    if meanwhile == "cancel":
        dialog.canceled.emit()
    elif meanwhile == "a new name":
        session.revise(session.result.renamed(0, "Other"))
    wait_until(lambda: not QApplication.activeModalWidget())
    settle(iris_studio)
    assert path.exists() == (meanwhile == "nothing")
    assert iris_studio.messages.isVisible() == (meanwhile == "a new name")
    if path.exists():
        save_figure(view.figure(), tmp_path / "b.png")
        assert path.read_bytes() == (tmp_path / "b.png").read_bytes()
