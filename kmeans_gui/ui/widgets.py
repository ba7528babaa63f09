"""Small controls used all over the window. They show users' text as text, never as markup."""

import html
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from kmeans_gui.ui import theme

Control = TypeVar("Control", bound=QWidget)

_BRIEF_NAME = 22


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is always given markup, which also wraps."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For a button, a tab or a menu, which would take & for the mark of a shortcut."""
    return text.replace("&", "&&")


def elide(text: str, length: int) -> str:
    """At most `length` characters. The middle goes, because long names often differ only at the end."""
    if len(text) <= length:
        return text
    tail = (length - 1) // 2
    return f"{text[: length - 1 - tail]}…{text[len(text) - tail :]}"


def brief(sentence: str, names: Sequence[str]) -> str:
    """`sentence` with the long ones among these names shortened, so that more of it can be seen."""
    for name in sorted((name for name in names if len(name) > _BRIEF_NAME), key=len, reverse=True):
        sentence = sentence.replace(name, elide(name, _BRIEF_NAME))
    return sentence


def described(control: Control, name: str, tip: str) -> Control:
    """Give a control its name for screen readers, and a tooltip that teaches."""
    control.setAccessibleName(name)
    control.setAccessibleDescription(tip)
    control.setToolTip(tooltip(tip))
    return control


def button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    control = described(QPushButton(text), text.replace("&", ""), tip)
    control.clicked.connect(action)
    return control


def flat_button(text: str, name: str, tip: str, action: Callable[[], object]) -> QToolButton:
    button = described(QToolButton(autoRaise=True), name, tip)
    button.setText(text)
    button.clicked.connect(lambda: action())
    return button


class Text(QLabel):
    """A plain-text label that wraps."""

    def __init__(self, text: str = "", muted: bool = False, bold: bool = False, scale: float = 1.0) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # A long word must not widen its panel.
        self.setText(text)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        font = self.font()
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * scale)
        self.setFont(font)

    def say(self, text: str) -> None:
        """Show `text`, or take no room when there is none."""
        self.setText(text)
        self.setVisible(bool(text))

    def summarise(self, sentences: Sequence[str], most_characters: int = 170) -> None:
        """Show as much as a narrow panel has room for; the tooltip has it all."""
        self.say(textwrap.shorten(" ".join(sentences), most_characters, placeholder=" … (hover for more)"))
        self.setToolTip(tooltip("\n".join(sentences)))


class Line(Text):
    """One line, which ends in an ellipsis where it does not fit. The tooltip has it all."""

    def __init__(self, muted: bool = False, bold: bool = False, scale: float = 1.0) -> None:
        super().__init__("", muted, bold, scale)
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        with QPainter(self) as painter:
            fitted = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, fitted)


class Paragraph(Text):
    """Text that insists on the height that it wraps to, which a dock would not give it."""

    def setText(self, text: str) -> None:
        super().setText(text)
        self._claim_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._claim_height()

    def _claim_height(self) -> None:
        if self.isVisible():
            self.setMinimumHeight(0)
            self.setMinimumHeight(max(self.heightForWidth(self.width()), 0))


class Notice(Paragraph):
    """A problem, shown beside its cause."""

    def __init__(self) -> None:
        super().__init__()
        self.setMargin(6)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(theme.WARNING_BACKGROUND)
        self.setForegroundRole(theme.WARNING_TEXT)
        self.hide()


class Choice(QComboBox):
    """A drop-down list of values with names. Connect to `activated`, which only the user fires."""

    def __init__(self, name: str, tip: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self._values: list[object] = []
        self.offer(options or {})

    def offer(self, options: Mapping[Any, str]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self._values = list(options)
            self.addItems(list(options.values()))

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt cuts a long name off at its end, which is where names such as "Component 1" differ."""
        box, option = QStyle.ComplexControl.CC_ComboBox, QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        middle = Qt.TextElideMode.ElideMiddle
        option.currentText = self.fontMetrics().elidedText(self.currentText(), middle, room - 2)
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()
