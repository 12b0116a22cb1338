"""The one table from which the menus, toolbars and shortcuts are built."""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from rocdesk.data.table.dataset import SHAPES
from rocdesk.resources import EXAMPLES
from ui.common import theme
from ui.common.document import Document
from ui.data.column_settings import edit_column
from ui.data.dialogs import ComputeDialog, FilterDialog, FindDialog, ShapeDialog
from ui.manuscript.settings_dialog import SettingsDialog
from ui.shell.autosaver import Autosaver
from ui.shell.file_opener import FileOpener
from ui.shell.help_desk import HelpDesk
from ui.shell.holdout_dialog import HoldoutDialog
from ui.shell.organiser import Organiser
from ui.shell.project_files import ProjectFiles
from ui.shell.report_export import ReportExporter
from ui.shell.starter import Starter
from ui.shell.workspace import Workspace

FILE, EDIT, DATA, ANALYSIS, VIEW = ("&File",), ("&Edit",), ("&Data",), ("&Analysis",), ("&View",)
HELP = ("&Help",)
NEW_TABLE, RECENT = (*FILE, "New &table"), (*FILE, "Open &recent")
EXPORT = (*FILE, "Export resu&lts")


class Window(Protocol):
    """What the commands act on."""

    document: Document
    workspace: Workspace
    files: ProjectFiles
    opener: FileOpener
    exporter: ReportExporter
    autosaver: Autosaver
    starter: Starter
    organiser: Organiser
    help: HelpDesk

    @property
    def has_content(self) -> bool: ...

    def about(self) -> None: ...

    def close(self) -> bool: ...


class Command(NamedTuple):
    """`menu` is a path of menu titles. `starts_group` puts a line above the command.

    With `grid_keys`, the shortcut works only while the grid has the focus.
    With `ticked`, the command is a tick box, which shows what that returns.
    """

    menu: tuple[str, ...]
    title: str
    run: Callable[[], object]
    shortcut: str = ""
    enabled: Callable[[], bool] = lambda: True
    starts_group: bool = False
    grid_keys: bool = False
    ticked: Callable[[], bool] | None = None


def _is_mac() -> bool:
    """There, Cmd+W closes a window and Cmd+M minimises it."""
    return sys.platform == "darwin"


def _file(window: Window) -> list[Command]:
    space, opener, files = window.workspace, window.opener, window.files
    out = window.exporter
    return [
        Command(FILE, "&New project", files.new, "Ctrl+N"),
        Command(FILE, "&Open…", opener.browse, "Ctrl+O"),
        Command(RECENT, "Clear this list", partial(files.remember, None), starts_group=True),
        *(
            Command((*FILE, "Open an &example"), each.title, partial(opener.open_example, each))
            for each in EXAMPLES
        ),
        *(
            Command(NEW_TABLE, SHAPES[shape], partial(window.starter.new_table, shape))
            for shape in ("groups", "subjects")
        ),
        Command(NEW_TABLE, "A 2 × 2 table", window.starter.new_two_by_two),
        Command(NEW_TABLE, "From the clipboard…", opener.paste, "Ctrl+Shift+V"),
        Command(FILE, "&Save", files.save, "Ctrl+S", lambda: window.has_content, True),
        Command(FILE, "Save &as…", files.save_as, "Ctrl+Shift+S", lambda: window.has_content),
        Command(FILE, "Reco&ver unsaved work…", partial(window.autosaver.offer_recovery, False)),
        Command(
            FILE,
            "Re&place the data with a newer file…",
            opener.browse_newer,
            "",
            space.has_data,
            True,
        ),
        Command(FILE, "E&xport data…", opener.browse_export, "", space.has_data),
        Command(
            EXPORT,
            "&Manuscript…",
            out.browse_manuscript,
            "Ctrl+Shift+M" if _is_mac() else "Ctrl+M",
            out.has_any_result,
        ),
        Command(
            EXPORT, "S&upplement…", partial(out.browse_manuscript, True), "", out.has_any_result
        ),
        Command(EXPORT, "&Flow diagram…", out.browse_flow, "", out.has_any_result),
        Command(
            EXPORT, "Report of this &analysis…", out.browse_analysis, "Ctrl+P", out.has_result, True
        ),
        Command(
            EXPORT,
            "Report of the whole &project…",
            out.browse_project,
            "Ctrl+Shift+P",
            out.has_any_result,
        ),
        Command(
            EXPORT,
            "List single &subjects' values in the next report",
            out.toggle_subject_rows,
            enabled=out.has_any_result,
            ticked=lambda: out.subject_rows,
        ),
        Command(EXPORT, "Posterior &draws as CSV…", out.browse_draws, "", out.has_draws, True),
        Command(FILE, "&Quit", window.close, "Ctrl+Q", starts_group=True),
    ]


def _edit_and_data(window: Window) -> list[Command]:
    space, document, grid = window.workspace, window.document, window.workspace.grid
    in_grid, has_data = space.shows_grid, space.has_data

    def paste() -> None:
        (grid.paste if in_grid() else window.opener.paste)()

    def dialog(kind: type) -> Callable[[], object]:
        return lambda: kind(grid, grid.dataset).open()

    return [
        Command(EDIT, "&Undo", document.undo, "Ctrl+Z", lambda: bool(document.history.undo_label)),
        Command(
            EDIT,
            "&Redo",
            document.redo,
            "Ctrl+Y; Ctrl+Shift+Z",
            lambda: bool(document.history.redo_label),
        ),
        Command(EDIT, "Cu&t", grid.cut, "Ctrl+X", in_grid, True, grid_keys=True),
        Command(EDIT, "&Copy", grid.copy, "Ctrl+C", in_grid),
        Command(EDIT, "Copy with &names", partial(grid.copy, True), "Ctrl+Shift+C", in_grid),
        Command(EDIT, "&Paste", paste, "Ctrl+V", lambda: in_grid() or not space.shown_key),
        Command(EDIT, "C&lear", grid.clear, "Del; Backspace", in_grid, grid_keys=True),
        Command(
            EDIT, "&Find and replace…", lambda: FindDialog(grid).show(), "Ctrl+F", in_grid, True
        ),
        Command(
            DATA,
            "Column &settings…",
            lambda: edit_column(grid, space.column_in_question()),
            "Ctrl+E",
            has_data,
        ),
        Command(DATA, "New c&omputed column…", dialog(ComputeDialog), "", has_data),
        Command(DATA, "&Filter…", dialog(FilterDialog), "", has_data),
        Command(DATA, "Divide for &validation…", lambda: HoldoutDialog(space).open(), "", has_data),
        Command(DATA, "&Table shape…", dialog(ShapeDialog), "", has_data),
        Command(DATA, "Sort &ascending", partial(grid.sort, False), "", in_grid, True),
        Command(DATA, "Sort &descending", partial(grid.sort, True), "", in_grid),
        Command(DATA, "E&xclude rows", partial(grid.exclude_rows, True), "", in_grid, True),
        Command(DATA, "I&nclude rows", partial(grid.exclude_rows, False), "", in_grid),
        Command(DATA, "Insert &rows", grid.insert_rows, "", in_grid, True),
        Command(DATA, "Insert &columns", grid.insert_columns, "", in_grid),
        Command(DATA, "Delete ro&ws", grid.delete_rows, "", in_grid),
        Command(DATA, "Delete colu&mns", grid.delete_columns, "", in_grid),
    ]


def _figure(window: Window) -> list[Command]:
    page, menu = window.workspace.page, ("Fi&gure",)
    act, has_one, has_any = page.act_on_figure, page.has_figure, page.figures.has_any_figure
    return [
        Command(menu, "&Edit figure…", partial(act, "edit"), "Ctrl+Shift+F", has_one),
        Command(menu, "&Copy as a picture", partial(act, "copy"), "Ctrl+Shift+G", has_one),
        Command(menu, "E&xport figure…", partial(act, "export"), "Ctrl+Shift+E", has_one),
        Command(menu, "C&ombine curves…", page.figures.combine, "", has_any, True),
        Command(menu, "Arrange &panels…", page.figures.arrange, "", has_any),
    ]


def _analysis_and_view(window: Window) -> list[Command]:
    space, organiser = window.workspace, window.organiser
    is_open = organiser.has_item

    def has_entry() -> bool:
        return space.current is not None

    def is_running() -> bool:
        return space.current is not None and space.current.is_running

    return [
        Command(ANALYSIS, "&New analysis…", window.starter.show_gallery, "Ctrl+T"),
        Command(ANALYSIS, "&Run", space.run, "Ctrl+R", lambda: has_entry() and not is_running()),
        Command(
            ANALYSIS, "Run &all that are out of date", space.run_all, "Ctrl+Shift+R", has_entry
        ),
        Command(ANALYSIS, "&Cancel", space.cancel, "Esc", is_running),
        Command(
            ANALYSIS,
            "Classical &intervals, as in pROC, MedCalc and SPSS",
            space.toggle_classical_intervals,
            enabled=has_entry,
            starts_group=True,
            ticked=lambda: space.project.chosen.classical,
        ),
        Command(
            ANALYSIS,
            "&Study and style…",
            lambda: SettingsDialog(
                space, window.document, space.current.entry if space.current else None
            ).open(),
            enabled=has_entry,
        ),
        *_figure(window),
        Command(ANALYSIS, "R&ename", space.tree.rename_current, "", is_open, True),
        Command(ANALYSIS, "&Duplicate", organiser.duplicate, "Ctrl+D", organiser.can_duplicate),
        *(
            Command(
                ANALYSIS,
                title,
                partial(organiser.move, step),
                keys,
                partial(organiser.can_move, step),
            )
            for title, step, keys in (("Move &up", -1, "Alt+Up"), ("Move do&wn", 1, "Alt+Down"))
        ),
        Command(ANALYSIS, "Re&move", organiser.remove, "" if _is_mac() else "Ctrl+W", is_open),
        *(
            Command(
                VIEW, title, partial(space.tabs.setCurrentIndex, tab), f"Ctrl+{tab + 1}", is_open
            )
            for tab, title in enumerate(("&Data", "&Result", "&Notes"))
        ),
        Command(
            VIEW,
            "&Manuscript",
            partial(space.tabs.setCurrentWidget, space.manuscript),
            "Ctrl+5",
            is_open,
        ),
        Command(VIEW, "&Options of the analysis", space.focus_next_choice, "Ctrl+4", is_open),
        Command(
            VIEW,
            "&Unfold every part of a result",
            space.results.toggle_all,
            "Ctrl+U",
            ticked=lambda: space.results.all_open,
        ),
        Command(VIEW, "Switch &light and dark", theme.switch, starts_group=True),
    ]


def commands(window: Window) -> list[Command]:
    help = [
        Command(HELP, "&Help on this", window.help.show_in_context, "F1"),
        Command(HELP, "&Contents", window.help.show_contents),
        Command(HELP, "&Which analysis?", window.help.guide, "Ctrl+G"),
        Command(HELP, "&Details for a fault report…", window.help.show_details, starts_group=True),
        Command(HELP, "&About rocdesk", window.about),
    ]
    return [*_file(window), *_edit_and_data(window), *_analysis_and_view(window), *help]
