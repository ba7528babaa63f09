"""The empty window's invitation: drop a file, open one, or try a sample."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui import preferences
from kmeans_gui.ui.icons import app_icon
from kmeans_gui.ui.widgets import Text, described, elide, literal

_RECENT_SHOWN = 4


class Welcome(QWidget):
    browse_requested = Signal()
    source_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(app_icon().pixmap(96, 96))
        self.browse = described(
            QPushButton("Open a table…", default=True), "Open a table", "Choose a file (Ctrl+O)."
        )
        self.browse.setMinimumSize(190, 38)
        self.browse.clicked.connect(self.browse_requested)
        self._column = column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addStretch(2)
        column.addWidget(picture)
        self._add_line(Text("Drop a table here to find its groups", bold=True, scale=1.8))
        self._add_line(
            Text(
                "CSV or other text, Excel, ODS, ARFF, Parquet. Or paste cells from a spreadsheet.", muted=True
            )
        )
        column.addSpacing(8)
        column.addWidget(self.browse, alignment=Qt.AlignmentFlag.AlignCenter)
        self.samples = self._add_choices(
            "Or try a sample", [(each.title, each.description, each) for each in REAL]
        )
        if recent := preferences.recent_files()[:_RECENT_SHOWN]:
            self._add_choices("Recent files", [(elide(path.name, 26), str(path), path) for path in recent])
        column.addStretch(3)

    def _add_line(self, line: Text) -> None:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._column.addWidget(line)

    def _add_choices(self, heading: str, choices: list[tuple[str, str, object]]) -> list[QPushButton]:
        self._column.addSpacing(18)
        self._add_line(Text(heading, muted=True))
        row, buttons = QHBoxLayout(), []
        row.addStretch()
        for name, tip, source in choices:
            button = described(QPushButton(f"  {literal(name)}  ", autoDefault=True), name, tip)
            button.setMinimumSize(120, 30)
            button.clicked.connect(lambda _=False, source=source: self.source_chosen.emit(source))
            row.addWidget(button)
            buttons.append(button)
        row.addStretch()
        self._column.addLayout(row)
        return buttons
