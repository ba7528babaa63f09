"""What the app remembers from one sitting to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

_MAX_RECENT = 8


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "kmeans-studio", "settings")


def remember(key: str, value: str | QByteArray | list[str]) -> None:
    _store().setValue(key, value)


def text(key: str, default: str = "") -> str:
    return str(_store().value(key, default))


def blob(key: str) -> QByteArray:
    value = _store().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def recent_files() -> list[Path]:
    names = _store().value("recent", [], list)
    return [Path(str(name)) for name in names] if isinstance(names, list) else []


def add_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    remember("recent", [str(each) for each in paths][:_MAX_RECENT])
