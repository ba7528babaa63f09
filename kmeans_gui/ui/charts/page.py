"""What the tabs of charts and tables share: a row of controls, a page that scrolls, and an empty state."""

import weakref
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Slot
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from kmeans_gui.ui.follower import View
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Text, described

_MARGIN = 16


class Source:
    """Remembers which object something was made from, without keeping a large table or array alive."""

    def __init__(self) -> None:
        self._known: Callable[[], object] | None = None

    def is_(self, source: object) -> bool:
        return self._known is None if source is None else bool(self._known and self._known() is source)

    def becomes(self, source: object) -> bool:
        """Take note of `source`, and say whether it is another than before."""
        is_same = self.is_(source)
        self._known = None if source is None else weakref.ref(source)
        return not is_same


class Page(QScrollArea):
    """A sheet that scrolls when it does not fit. `sheet` is always whole, which makes it a figure."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._narrow: dict[QHBoxLayout, int] = {}  # with the stretch of each
        self._wide: list[QWidget] = []
        self.sheet = QWidget()
        self.sheet.setAccessibleName(name)
        self.column = QVBoxLayout(self.sheet)
        self.column.setContentsMargins(_MARGIN, 12, _MARGIN, 12)
        self.column.setSpacing(4)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setWidget(self.sheet)
        self.sheet.setAutoFillBackground(False)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Base)
        self.viewport().setAutoFillBackground(True)

    def add(self, *widgets: QWidget, stretch: int = 0) -> None:
        """Add widgets that keep to the width in sight, however wide the sheet grows."""
        for widget in widgets:
            row = QHBoxLayout()
            self._narrow[row] = stretch
            row.addWidget(widget)
            self.column.addLayout(row, stretch)

    def add_wide(self, *charts: QWidget) -> None:
        """Add charts that may need more width than there is."""
        for chart in charts:
            self._wide.append(chart)
            self.column.addWidget(chart, 100)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._hold_in_narrow_rows()
        return super().eventFilter(watched, event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hold_in_narrow_rows()
        super().resizeEvent(event)

    def _hold_in_narrow_rows(self) -> None:
        needed = max(
            (chart.minimumSizeHint().width() for chart in self._wide if not chart.isHidden()), default=0
        )
        overhang = max(needed + 2 * _MARGIN - self.viewport().width(), 0)
        for row, stretch in self._narrow.items():
            self.column.setStretchFactor(row, 0 if row.isEmpty() else stretch)
            if row.contentsMargins().right() != overhang:
                row.setContentsMargins(0, 0, overhang, 0)


def title(text: str = "") -> Text:
    return Text(text, bold=True, scale=1.15)


class Score(QWidget):
    """One large figure over its name."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self.value, self._name = Text(bold=True, scale=1.7), Text(name, muted=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 24, 0)
        column.setSpacing(0)
        for label in (self.value, self._name):
            label.setWordWrap(False)
            column.addWidget(label)

    def show_value(self, value: float, pattern: str = "{:z.3f}") -> None:
        self.value.setText(pattern.format(value))
        self.setAccessibleName(f"{self._name.text()}: {self.value.text()}")


def side_by_side(*widgets: QWidget, last_stretches: bool = False) -> QWidget:
    holder = QWidget()
    row = QHBoxLayout(holder)
    row.setContentsMargins(0, 2, 0, 2)
    for widget in widgets:
        row.addWidget(widget, int(last_stretches and widget is widgets[-1]))
    row.addStretch(int(not last_stretches))
    return holder


class Invitation(QWidget):
    """Says why there is nothing to show, and offers the next step."""

    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.title, self.text = Text(bold=True, scale=1.3), Text(muted=True)
        self.button = QPushButton()
        column = QVBoxLayout(self)
        column.setContentsMargins(40, 8, 40, 8)
        column.setSpacing(10)
        column.addStretch(2)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(label)
        column.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(3)

    def say(self, heading: str, text: str = "", action: str = "") -> None:
        self.title.setText(heading)
        self.text.say(text)
        self.button.setText(action)
        self.button.setVisible(bool(action))


class PagedView(View):
    """A row of `controls` over either the `body` or an invitation."""

    def __init__(self, session: Session, body: QWidget) -> None:
        super().__init__(session)
        self.body, self.invitation = body, Invitation()
        self.invitation.button.clicked.connect(self.accept_invitation)
        bar = QWidget()
        self.controls = QHBoxLayout(bar)
        self.controls.setContentsMargins(8, 6, 8, 6)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.invitation)
        self._stack.addWidget(body)
        # Neither a long name nor a long row of controls may force the window wider.
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addWidget(self._stack, 1)

    @property
    def is_empty(self) -> bool:
        return self._stack.currentWidget() is self.invitation

    @Slot()
    def redraw(self) -> None:
        """Refresh soon, for a reason of the view's own."""
        self.mark(Change.RESULT)

    def show_body(self) -> None:
        self._stack.setCurrentWidget(self.body)

    def invite(self, heading: str, text: str = "", action: str = "") -> None:
        self.invitation.say(heading, text, action)
        self._stack.setCurrentWidget(self.invitation)

    def invite_to_prepare(self, promise: str) -> None:
        """For when there are no columns to cluster. `promise` says what the tab will show."""
        if self.session.table is None:
            self.invite("Open a table to begin", promise)
        elif self.session.data_problem:
            self.invite("Nothing to cluster yet", self.session.data_problem)
        else:
            self.invite("Preparing the columns…", promise)

    def invite_to_run(self, promise: str) -> None:
        if self.session.is_running:
            self.invite("Clustering…", promise)
        elif self.session.dataset is None:
            self.invite_to_prepare(promise)
        else:
            self.invite("No clusters yet", promise, "Run k-means")

    @Slot()
    def accept_invitation(self) -> None:
        self.session.run_requested.emit()
