"""Small tables to open, and ways to read and click what the charts and lists show."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.driving import open_table, run_to_end, settle

GAPPY = "name,x\na,0\nb,\nc,2\nd,10\ne,12\n"


def open_text(window, tmp_path, text, k=None):
    path = tmp_path / "table.csv"
    path.write_text(text, encoding="utf-8")
    open_table(window, path)
    if k:
        run_with(window, n_clusters=k)


def blobs_text(n_rows, n_columns, k):
    random = np.random.default_rng(0)
    values = random.normal(0, 8, (k, n_columns))[np.arange(n_rows) % k] + random.normal(
        size=(n_rows, n_columns)
    )
    lines = [",".join(f"m{column}" for column in range(n_columns))]
    return "\n".join(lines + [",".join(f"{value:.3f}" for value in row) for row in values])


def run_with(window, **settings):
    window.session.change_settings(**settings)
    run_to_end(window)


def shown(window, title):
    view = window.tabs.open(title)
    settle(window)
    return view


def listed(listing, role=Qt.ItemDataRole.DisplayRole):
    model = listing.model()
    return [
        [model.index(row, column).data(role) for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def cells(grid):
    """Each row's name, with the text of its cells."""
    sheet = grid.sheet
    return {
        name: [sheet.cell(row, column).text for column in range(len(sheet.columns.names))]
        for row, name in enumerate(sheet.rows.names)
    }


def click(widget, point=None, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, point or widget.rect().center())


def click_row(listing, row, modifier=Qt.KeyboardModifier.NoModifier):
    click(listing.viewport(), listing.visualRect(listing.model().index(row, 0)).center(), modifier)


def click_cell(grid, row, column):
    click(grid, grid.cell_box(row, column).center().toPoint())


def selected_rows(window):
    settle(window)
    selected = window.session.selected
    return [] if selected is None else np.flatnonzero(selected).tolist()
