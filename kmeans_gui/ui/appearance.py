"""Light or dark: as the system has it, unless the user chose."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui import preferences, theme

_SCHEMES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
CHOICES = tuple(_SCHEMES)


def chosen() -> str:
    name = preferences.text("appearance")
    return name if name in CHOICES else "System"


def choose(name: str) -> None:
    preferences.remember("appearance", name)
    QApplication.styleHints().setColorScheme(_SCHEMES[name])  # For the title bar and the native dialogs.
    follow_system()


def follow_system() -> None:
    scheme = QApplication.styleHints().colorScheme() if chosen() == "System" else _SCHEMES[chosen()]
    theme.apply(theme.DARK if scheme == Qt.ColorScheme.Dark else theme.LIGHT)
