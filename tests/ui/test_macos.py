"""What the window does for macOS, as far as another system shows it."""

import sys

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenuBar

from ui.common.workers import Worker
from ui.help.window import HelpWindow
from ui.shell.commands import commands


def test_no_command_is_taken_for_preferences(driver):
    roles = {x.title: driver.window.action(x.title).menuRole() for x in commands(driver.window)}
    assert {title: role for title, role in roles.items() if role != QAction.MenuRole.NoRole} == {
        "&About rocdesk": QAction.MenuRole.AboutRole,
        "&Quit": QAction.MenuRole.QuitRole,
    }


def test_command_w_removes_nothing_and_closes_the_help(driver, qtbot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        shortcuts, reader = [each.shortcut for each in commands(driver.window)], HelpWindow()
    qtbot.addWidget(reader)
    assert not {"Ctrl+W", "Ctrl+M"} & {*shortcuts}
    reader.show()
    (close,) = [x for x in reader.findChild(QMenuBar).findChildren(QAction) if x.text() == "Close"]
    assert close.shortcut() in QKeySequence.keyBindings(QKeySequence.StandardKey.Close)
    close.trigger()
    assert not reader.isVisible()


def test_a_worker_has_as_deep_a_stack_as_a_main_thread(qapp):
    owner = QObject()
    assert Worker(owner, print).stackSize() >= 8 * 2**20
