"""What the window remembers from one start to the next: its sizes, and the methods last chosen."""

from PySide6.QtCore import QByteArray, QSettings

from rocdesk.project import recovery


def _settings() -> QSettings:
    return QSettings(str(recovery.state_folder() / "window.ini"), QSettings.Format.IniFormat)


def remember(key: str, value: str | QByteArray) -> None:
    _settings().setValue(key, value)


def recalled_text(key: str) -> str:
    return str(_settings().value(key, ""))


def recalled_state(key: str) -> QByteArray:
    """What a widget's `restoreState` or `restoreGeometry` takes. They ignore an empty one."""
    value = _settings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()
