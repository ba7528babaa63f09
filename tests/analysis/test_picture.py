import subprocess
import sys

import numpy as np
import pytest

from kmeans_gui.analysis import raster
from kmeans_gui.analysis.coordinates import Axis, locate
from kmeans_gui.analysis.panel import Panel, Plane
from kmeans_gui.analysis.picture import Inks, Layer, Marks, Role, Shading, draw
from kmeans_gui.analysis.raster import Tally
from kmeans_gui.analysis.viewport import Viewport

GREY_RED_BLUE = np.array([[128, 128, 128], [255, 0, 0], [0, 0, 255]])
SQUARE = Viewport((0, 1), (0, 1), 0, 0, 100, 100)


def panel_of(points, viewport=SQUARE, angles=None):
    coordinates = locate(points, [Axis("", weights) for weights in np.eye(points.shape[1])])
    return Panel(Plane(coordinates, angles=angles), viewport)


def picture_of(points, viewport=SQUARE):
    panel = panel_of(points, viewport)
    layer = Layer(Role.PLAIN, panel.plane.coordinates.values, np.zeros(len(points), np.int32))
    return draw(panel, [layer], Inks(lambda _: GREY_RED_BLUE, (0, 0, 0), 1))


def channels(pixel):
    return [int(pixel) >> shift & 255 for shift in (24, 16, 8, 0)]


def shaded(x, y, codes, diameter=1, ratio=1):
    panel = panel_of(np.column_stack([x, y]))
    tally = Tally(panel, panel.plane.coordinates.values, ratio)
    return tally.image(np.array(codes, np.int32), GREY_RED_BLUE, diameter, (0, 0, 0))


def test_every_row_in_sight_is_shaded_where_it_lies():
    x, y = np.random.default_rng(0).uniform(-0.5, 1.5, (2, 20_000))
    expected, *_ = np.histogram2d(1 - y, x, 100, [(0, 1), (0, 1)])
    assert Tally(panel_of(np.column_stack([x, y])), np.stack([x, y]), 1).n_rows == expected.sum()
    assert np.array_equal(shaded(x, y, np.zeros(len(x))) > 0, expected > 0)


@pytest.mark.parametrize("first_share", [0.1, 0.5, 0.9])
def test_overlapping_clusters_show_in_proportion_whichever_comes_last(first_share):
    x, y = np.random.default_rng(0).random((2, 200_000))
    image = shaded(x, y, np.arange(len(x)) >= first_share * len(x))
    is_red, is_blue = image >> 16 & 255 > 0, image & 255 > 0
    assert is_red.mean() == pytest.approx(first_share, abs=0.02)
    assert np.array_equal(is_blue, ~is_red)


def test_a_turned_plot_shades_rows_where_it_would_mark_them():
    points = np.random.default_rng(0).normal(1000, (1, 10, 100), (40, 3))
    panel = panel_of(points, Viewport((-2, 2), (-2, 2), 0, 0, 100, 100), angles=(40, 25))
    image = Tally(panel, points.T.copy(), 1).image(np.zeros(40, np.int32), GREY_RED_BLUE, 1, (0, 0, 0))
    marked = {(int(down), int(across)) for across, down in panel.pixels_of(points)}
    assert set(zip(*np.nonzero(image), strict=True)) == marked


def test_a_lone_row_stays_visible_beside_a_dense_place():
    image = shaded([0.105] + [0.505] * 50_000, [0.505] * 50_001, [-1] * 50_001)
    assert 128 < channels(image[49, 10])[0] < channels(image[49, 50])[0] == 255


def test_shading_has_a_pixel_for_each_of_the_screens():
    assert shaded([0.5], [0.5], [0], 3, ratio=2).shape == (200, 200)


def test_threads_do_not_change_the_shading(monkeypatch):
    random = np.random.default_rng(0)
    rows = *random.random((2, 9_000)), random.integers(-1, 2, 9_000)
    alone = shaded(*rows, 2.5)
    monkeypatch.setattr(raster, "_THREAD_ROWS", 1)
    monkeypatch.setattr(raster, "CORES", 4)
    assert np.array_equal(shaded(*rows, 2.5), alone)


def test_an_earlier_picture_saves_counting_only_while_the_panel_stands():
    points = np.random.default_rng(0).random((50_000, 2))
    panel, inks = panel_of(points), Inks(lambda _: GREY_RED_BLUE, (0, 0, 0), 1)
    before, after = ([Layer(Role.PLAIN, points.T.copy(), (by > 0.5).astype(np.int32))] for by in points.T)
    earlier = draw(panel, before, inks)
    for later in (panel, Panel(panel.plane, SQUARE.dragged((0, 0), (9, 9)))):
        picture = draw(later, after, inks, earlier=earlier)
        assert (picture.tally is earlier.tally) == (later is panel)
        assert np.array_equal(picture.parts[0].image, draw(later, after, inks).parts[0].image)
    is_blue = draw(panel, after, inks, earlier=earlier).parts[0].image & 255 > 0
    assert is_blue[:49].mean() > 0.99
    assert not is_blue[51:].any()


def test_zooming_in_brings_back_single_rows():
    points = np.random.default_rng(0).random((50_000, 2))
    assert isinstance(picture_of(points).parts[0], Shading)
    (marks,) = picture_of(points, Viewport((0, 0.1), (0, 0.1), 0, 0, 100, 100)).parts
    assert isinstance(marks, Marks)
    assert sorted(marks.places.tolist()) == sorted(points[(points <= 0.1).all(axis=1)].tolist())


def test_many_rows_on_few_places_get_large_dots():
    random = np.random.default_rng(0)
    (lattice,) = picture_of(random.integers(1, 5, (50_000, 2)) / 5).parts
    assert np.count_nonzero(lattice.image) > 16 * 30


def test_a_small_table_is_drawn_without_the_compiler():
    script = (
        "import sys, numpy as np\n"
        "from kmeans_gui.analysis import coordinates as c, panel, picture as p, viewport\n"
        "found = c.locate(np.eye(2), [c.Axis('', weights) for weights in np.eye(2)])\n"
        "shown = panel.Panel(panel.Plane(found), viewport.Viewport((0, 1), (0, 1), 0, 0, 9, 9))\n"
        "p.draw(shown, [p.Layer(p.Role.PLAIN, found.values, np.zeros(2, int))], p.Inks(None, None, 1))\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
