"""The look of the controls, in the colours of either theme."""

from collections.abc import Mapping
from string import Template

# Spacing, in pixels.
SMALL, MEDIUM, LARGE = 6, 12, 20

_SHEET = Template("""
QToolBar { border: 0; border-bottom: 1px solid $line; padding: 4px 6px; spacing: 2px; }
QToolBar::separator { background: $line; width: 1px; margin: 6px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; }
QToolButton:hover, QToolButton:pressed { background: $tint; }
QToolButton:focus { border-color: $accent; }
QToolButton::menu-indicator { width: 0; }
QPushButton { background: $button; border: 1px solid $edge; border-radius: 5px; padding: 4px 12px; }
QPushButton:hover, QPushButton:pressed { background: $tint; }
QPushButton:focus { border: 2px solid $link; padding: 3px 11px; }
QPushButton:default, QPushButton:checked, QPushButton#primary {
    background: $accent; border-color: $accent; color: white;
}
QPushButton:default:focus, QPushButton:checked:focus, QPushButton#primary:focus {
    border-color: $text;
}
QPushButton:disabled, QPushButton#primary:disabled {
    background: transparent; border-color: $line; color: #8d9198;
}
QPushButton#card { background: $base; border: 1px solid $line; border-radius: 8px; padding: 0; }
QPushButton#row { background: transparent; border: 1px solid transparent; padding: 0; }
QPushButton#card:hover, QPushButton#row:hover { background: $tint; }
QPushButton#card:focus, QPushButton#row:focus { border: 2px solid $link; }
QTabWidget::pane { border: 0; border-top: 1px solid $line; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { border-bottom: 2px solid transparent; color: $quiet; padding: 7px 14px; }
QTabBar::tab:hover, QTabBar::tab:selected { color: $text; }
QTabBar::tab:selected { border-color: $accent; }
QTabBar::tab:focus { background: $tint; }
QTabBar::tab:disabled { color: #8d9198; }
QSplitter::handle { background: $line; }
QListView#columns { background: $base; border: 1px solid $edge; border-radius: 4px; }
QListView#columns:focus { border-color: $accent; }
QFrame#problem { background: $warning; border-radius: 5px; }
QFrame#prompt { background: $tint; border-radius: 5px; }
""")


def sheet(colours: Mapping[str, str]) -> str:
    return _SHEET.substitute(colours)
