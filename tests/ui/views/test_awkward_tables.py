"""Every chart paints, answers the pointer everywhere, and saves, whatever the table is like."""

import pytest
from PySide6.QtCore import QPoint

from kmeans_gui.ui.charts.chart import Chart
from kmeans_gui.ui.figures import figure_image
from kmeans_gui.workflow.scales import rounded
from tests.ui.driving import choose, settle
from tests.ui.views.reading import blobs_text, cells, open_text, run_with, shown

TABLES = {
    "far from zero": ("x\n1700000000\n1700000002\n1700000010\n1700000012\n", 2, {}),
    "tiny": ("x\n0\n2e-12\n10e-12\n12e-12\n", 2, {}),
    "huge": ("x\n0\n2e100\n10e100\n12e100\n", 2, {}),
    "a cluster a row": ("x\n0\n2\n10\n12\n", 4, {}),
    "a constant": ("x,y\n0,5\n2,5\n10,5\n12,5\n", 2, {"features": ("x", "y")}),
    "a category": ("x,c\n0,a\n2,a\n10,b\n12,a\n", 2, {"features": ("x", "c"), "reference": None}),
    "gaps in the classes": (
        "x,c\n0,{a}\n2,\n,z\n10,b\n12,b\n13,{a}\n",
        2,
        {"features": ("x",), "reference": "c"},
    ),
    "thirty clusters": (blobs_text(90, 2, 30), 30, {}),
}


def tips_of(window, view):
    settle(window)
    assert not figure_image(view.figure(), 1).isNull()
    return {
        chart.tip_at(QPoint(x, y))
        for chart in view.findChildren(Chart)
        if chart.isVisible()
        for x in range(0, chart.width(), 37)
        for y in range(0, chart.height(), 17)
    }


@pytest.mark.parametrize("name", TABLES)
def test_every_chart_copes(studio, tmp_path, name):
    text, k, selection = TABLES[name]
    open_text(studio, tmp_path, text)
    studio.session.change_selection(**selection)
    run_with(studio, n_clusters=1)
    run_with(studio, n_clusters=k)
    tips = set()
    for title in ("Quality", "Choose k", "Runs", "Profiles"):
        tips |= tips_of(studio, view := shown(studio, title))
    for colour_by in ("cluster", "class"):
        studio.session.update(colour_by=colour_by)
        for chart in ("Heat map", "Heat map, no values", "Box plots"):
            choose(view.chart, chart)
            tips |= tips_of(studio, view)
    assert any("Cluster 2" in tip for tip in tips)
    assert not {"nan", "nan%", "inf"} & {word.strip(".,") for tip in tips for word in tip.split()}


@pytest.mark.parametrize(
    ("name", "means"),
    [("far from zero", ["1,700,000,001.0", "1,700,000,011.0"]), ("tiny", ["1e-12", "1.1e-11"])],
)
def test_means_keep_the_digits_that_tell_clusters_apart(studio, tmp_path, name, means):
    open_text(studio, tmp_path, TABLES[name][0])
    studio.session.change_selection(features=("x",))
    run_with(studio, n_clusters=2)
    assert cells(shown(studio, "Profiles").heat_map)["x"][2:] == means


def test_rounding_leaves_no_minus_on_zero():
    assert [rounded(-1e-17, 0.01), rounded(-1e-30, 1e-13), rounded(1234.56, 50)] == ["0.00", "0", "1235"]
