"""The running of one analysis entry: its worker, progress and outcome."""

import threading
import time

from PySide6.QtCore import QObject, Signal

from rocdesk.analyses.framework.analysis import Job
from rocdesk.errors import InputError
from rocdesk.project.jobs import job_of
from rocdesk.results.tree import Result, Section
from rocdesk.task import Progress
from rocdesk.warmup import Warmup
from ui.common.document import Document
from ui.common.workers import Worker

# A rerun this short replaces the old result directly, with nothing flashing up in between.
_BRIEF_SECONDS = 0.5
# Reruns that nobody is looking at take turns: together they would starve the window of the GIL.
_UNSEEN_RUN = threading.Lock()


class Runner(QObject):
    """A new start supersedes the one before, whose late answers are dropped."""

    changed = Signal()
    crashed = Signal(object)

    def __init__(self, parent: QObject, document: Document, key: str, warmup: Warmup) -> None:
        super().__init__(parent)
        self.key = key
        self.entry = document.project.entries[key]
        # A stored result is shown as it is, even if it is out of date.
        self.inputs = document.project.inputs(key) if self.entry.result else None
        self._owner, self._document = parent, document
        self._warmup = warmup
        self._worker: Worker | None = None
        self.problem: InputError | None = None
        self.coding = self.entry.fresh_coding
        self.preview: Section | None = None
        self.fraction: float | None = None
        self.activity = ""
        self._started = 0.0
        self._pace_from = (0.0, 0.0)

    @property
    def is_running(self) -> bool:
        return self._worker is not None

    @property
    def is_slow(self) -> bool:
        return self.is_running and time.monotonic() - self._started > _BRIEF_SECONDS

    @property
    def seconds_left(self) -> float | None:
        started, done = self._pace_from
        elapsed = time.monotonic() - started
        if self.fraction is None or not done < self.fraction < 1 or elapsed < 0.5:
            return None
        return elapsed * (1 - self.fraction) / (self.fraction - done)

    def follow(self, is_shown: bool) -> None:
        """Catch up with the project. A run whose inputs have changed is dropped."""
        project = self._document.project
        self.entry = project.entries[self.key]
        if (inputs := project.inputs(self.key)) != self.inputs:
            self.inputs = inputs
            if self.entry.is_fresh:
                self._stop()
                self.coding = self.entry.fresh_coding
            else:
                self.start(in_turn=not is_shown)

    def start(self, even_if_slow: bool = False, in_turn: bool = False) -> None:
        """Validate the entry, and run it if that is quick or asked for."""
        self._stop()
        entry, warmup = self.entry, self._warmup
        project = self._document.project

        def work(progress: Progress) -> Job | Result:
            job = job_of(project, entry)
            if not (even_if_slow or job.is_quick):
                return job
            if job.rehearsal:
                warmup.wait(job.rehearsal, progress)
            return job.run(progress)

        def work_in_turn(progress: Progress) -> Job | Result:
            with _UNSEEN_RUN:
                progress.check()
                return work(progress)

        job = work_in_turn if in_turn else work
        self._worker = worker = Worker(self._owner, job, _BRIEF_SECONDS if entry.result else 0)
        worker.reported.connect(self._report)
        worker.previewed.connect(self._preview)
        worker.succeeded.connect(self._succeed)
        worker.failed.connect(self._fail)
        self._started = time.monotonic()
        worker.start()
        self.changed.emit()

    def cancel(self) -> None:
        self._stop()
        self.changed.emit()

    def _stop(self) -> None:
        if self._worker:
            self._worker.cancelled.set()
        self._worker = self.preview = self.fraction = self.problem = None
        self.activity = ""

    def _report(self, fraction: float | None, text: str) -> None:
        if self.sender() is self._worker:
            if fraction is not None and (self.fraction is None or fraction < self.fraction):
                self._pace_from = (time.monotonic(), fraction)
            self.fraction, self.activity = fraction, text
            self.changed.emit()

    def _preview(self, section: Section) -> None:
        if self.sender() is self._worker:
            self.preview = section
            self.changed.emit()

    def _succeed(self, outcome: Job | Result) -> None:
        if self.sender() is self._worker:
            self._stop()
            self.coding = outcome.coding
            if isinstance(outcome, Result):
                self._document.record(self.key, outcome)
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        if self.sender() is self._worker:
            self._stop()
            self.coding = ""
            if isinstance(error, InputError):
                self.problem = error
            else:
                self.crashed.emit(error)
            self.changed.emit()
