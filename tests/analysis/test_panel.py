import numpy as np
import pytest
from scipy.spatial.distance import cdist

from kmeans_gui.analysis import cube
from kmeans_gui.analysis.coordinates import Axis, group_means, locate
from kmeans_gui.analysis.density import densities
from kmeans_gui.analysis.panel import Panel, Plane
from kmeans_gui.analysis.regions import region_image, region_labels
from kmeans_gui.analysis.viewport import Viewport, ticks

VIEWPORT = Viewport((-4, 4), (-3, 5), 30, 10, 200, 100)
ROWS = np.random.default_rng(0).normal(size=(300, 3))


def panel_of(matrix, weights, angles=None):
    return Panel(
        Plane(locate(matrix, [Axis("", each, 0.5) for each in np.array(weights)]), angles=angles), VIEWPORT
    )


def test_the_top_left_pixel_is_the_lowest_x_and_the_highest_y():
    assert VIEWPORT.to_pixels(np.array([[-4, 5], [4, -3]])).tolist() == [[30, 10], [230, 110]]


def test_a_zoom_keeps_the_place_under_the_pointer():
    zoomed, pixel = VIEWPORT.zoomed((50, 90), (2, 4)), np.array([50, 90])
    assert zoomed.from_pixels(pixel) == pytest.approx(VIEWPORT.from_pixels(pixel))
    assert zoomed.scale == pytest.approx(VIEWPORT.scale * (2, 4))


@pytest.mark.parametrize("factor", [10, 0.1])
def test_endless_zooming_leaves_axes_that_can_be_labelled(factor):
    viewport = VIEWPORT
    for _ in range(400):
        viewport = viewport.zoomed((50, 90), (factor, factor))
    assert len(set(ticks(viewport.x, 6).values())) >= 2


def test_true_proportions_lose_nothing_from_sight():
    even = VIEWPORT.in_proportion(np.array([1, 1]))
    assert (even.x, even.y) == ((-8, 8), (-3, 5))


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        ((-0.31, 0.31), ["-0.2", "0.0", "0.2"]),
        ((900, 52_000), ["20,000", "40,000"]),
        ((1.7e9, 1.7e9 + 12), ["1,700,000,000", "1,700,000,005", "1,700,000,010"]),
        ((-1e-13, 1.2e-11), ["0", "5e-12", "1e-11"]),
    ],
)
def test_axes_carry_round_numbers_that_differ(span, labels):
    assert list(ticks(span, 4).values()) == labels


def test_a_constant_column_has_an_axis_of_some_length():
    coordinates = locate(np.full((5, 1), 7.0), [Axis("", np.ones(1))])
    assert coordinates.low < 7 < coordinates.high


def test_the_axes_reach_far_enough_for_new_rows():
    assert locate(ROWS, [Axis("", np.eye(3)[0])], np.array([[40.0, 0, 0]])).high == 40


@pytest.mark.parametrize("angles", [None, (30, 20)])
def test_the_pointer_finds_the_row_drawn_under_it(angles):
    panel = panel_of(ROWS, np.eye(3), angles)
    values = panel.plane.coordinates.values
    assert panel.row_near(values, panel.pixels_of(ROWS[[17]])[0], 5) == 17
    assert panel.row_near(values, (-500, -500), 5) is None


def test_a_clicked_point_lies_under_the_pointer_and_takes_the_rest_from_the_nearest_row():
    panel = panel_of(ROWS, [[2, 0, 0], [0, 1, 0]])
    pixel = panel.pixels_of(ROWS[[17]])[0] + 0.01
    point = panel.point_at(pixel, ROWS)
    assert panel.pixels_of(point[None])[0] == pytest.approx(pixel)
    assert point[2] == pytest.approx(ROWS[17, 2])


def test_an_ellipse_joins_the_places_at_one_mahalanobis_distance():
    panel, covariance = panel_of(ROWS[:, :2], np.eye(2)), np.array([[2.0, 0.9], [0.9, 1.0]])
    (outline,) = panel.ellipses(np.array([[1.0, 2.0]]), covariance[None], 2)
    places = VIEWPORT.from_pixels(outline) - 0.5
    assert cdist(places, [[1, 2]], "mahalanobis", VI=np.linalg.inv(covariance)) == pytest.approx(2)


def test_regions_give_each_pixel_its_nearest_centre_on_any_two_axes():
    panel, centers = panel_of(ROWS[:, :2], [[0.6, 0.8], [-1.6, 1.2]]), ROWS[:4, :2]
    labels = region_labels(panel, lambda points: cdist(points, centers).argmin(axis=1), 2)
    across, down = ((panel.pixels_of(centers) - (30, 10)) * 2).astype(int).T
    assert labels.shape == (200, 400)
    assert labels[down, across].tolist() == [0, 1, 2, 3]


def test_regions_are_faint_with_stronger_borders():
    opacity = region_image(np.array([[0, 0, 1, 1]]), np.array([[255, 0, 0], [0, 0, 255]]))[0] >> 24
    assert 0 < opacity[0] == opacity[3] < opacity[2]


@pytest.mark.parametrize("angles", [(0, 0), (32, 18), (200, -40), (115, 90)])
def test_the_box_turns_rigidly_with_its_walls_behind_the_rows(angles):
    turn = cube.turning(*angles)
    assert turn @ turn.T == pytest.approx(np.eye(3))
    assert np.linalg.det(turn) == pytest.approx(1)
    assert all(cube.wall(turn, axis).mean(axis=0) @ turn[2] <= 0 for axis in range(3))


def test_group_means_leave_out_rows_of_no_group():
    means = group_means(np.array([[1.0, 3, 50, 8]]), np.array([0, 0, -1, 2]), 3)
    assert np.array_equal(means, [[2, np.nan, 8]], equal_nan=True)


def test_curves_peak_at_their_groups_with_areas_that_go_by_size():
    random = np.random.default_rng(0)
    values = np.concatenate([random.normal(-5, 1, 3000), random.normal(5, 1, 1000)])
    curves = densities(values, np.repeat([1, -1], [3000, 1000]), 2, (-10, 10))
    places = np.linspace(-10, 10, len(curves[1]))
    assert set(curves) == {1, -1}
    assert places[[curves[1].argmax(), curves[-1].argmax()]] == pytest.approx([-5, 5], abs=0.4)
    assert curves[1].sum() / curves[-1].sum() == pytest.approx(3, rel=0.01)
