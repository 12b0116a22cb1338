"""What an analysis consists of, and the one way in which any is run."""

import contextlib
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from rocdesk import __version__
from rocdesk.analyses.framework import (
    interval_methods,
    refusals,
    saved_scores,
    verification,
    writeup,
)
from rocdesk.analyses.framework.settings import WORDS, Words
from rocdesk.analyses.framework.split import SPLIT_BY, Split, split
from rocdesk.analyses.framework.thinning import kept_draws
from rocdesk.data.formula.conditions import SUBSET, columns_in, restricted
from rocdesk.data.samples.panel import Screen
from rocdesk.data.samples.partly_verified.sample import partly_verified
from rocdesk.data.samples.sets import VALIDATE_IN, divided
from rocdesk.data.samples.two_groups import Sample
from rocdesk.data.table.named_values import with_categories_as_numbers
from rocdesk.data.table.table import Table
from rocdesk.data.table.tallies import require_subject_rows
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.errors import InputError
from rocdesk.options import Option, as_tuple, build, declared, option
from rocdesk.results import vocabulary
from rocdesk.results.tree import Explore, Note, Result
from rocdesk.results.vocabulary import Vocabulary
from rocdesk.task import Progress

ADVANCED = "Advanced"


@dataclass(frozen=True, kw_only=True)
class Level:
    level: float = option(
        "number",
        "Interval level",
        "The coverage of every interval and band, such as 0.95.",
        default=0.95,
        limits=(0.5, 0.999),
        group=ADVANCED,
    )


@dataclass(frozen=True, kw_only=True)
class Seed:
    seed: int = option(
        "integer",
        "Seed",
        "The same seed and data give the same result.",
        default=1,
        limits=(0, 2**32 - 1),
        group=ADVANCED,
    )


def _no_kernels() -> None:
    """The rehearsal of an analysis that has none."""


class Rehearsal(NamedTuple):
    """`run` calls some kernels on a tiny input. The cache notes under `name` that it has them."""

    name: str
    run: Callable[[], object]


class Early(NamedTuple):
    """A part of an analysis's rehearsal, which is all that a sample and options it `suits` need."""

    suits: Callable[[Any, Any], bool]
    rehearse: Callable[[], object]


@dataclass(frozen=True)
class Analysis:
    """One entry of the registry.

    `prepare` validates a table and options, giving the sample that `run` takes.
    `is_quick` says whether the window should rerun it unasked for a sample and options.
    `rehearse` calls, on a tiny input, every kernel that `run` may need, if there is any.
    `needs_kernels` is false for options under which `run` need not wait for compilation.
    With `early`, the usual job waits only for its own kernels.
    Unless `needs_data`, `prepare` is given None for the table.
    `explore` redraws a result's `Explorer` from its state and its controls' values.
    `unused` names the options that play no part under the chosen model, goal or method.
    `main` has the keys of the table and the figure that a manuscript takes unasked, if they are
    not simply the first of each.
    `score_inputs` names the options with the predictors of a score that it fits and can save.
    One that `tests_areas` tests whether its markers' AUCs differ.
    One with a `correction` can allow for subjects whose status was not verified.
    """

    name: str
    question: str
    method: str
    options: type
    prepare: Callable[[Any, Any], Sample]
    run: Callable[[Any, Any, Progress], Result]
    is_quick: Callable[[Any, Any], bool]
    rehearse: Callable[[], object] = _no_kernels
    needs_kernels: Callable[[Any], bool] = lambda options: True
    early: Early | None = None
    needs_data: bool = True
    explore: Explore | None = None
    unused: Callable[[Any], Collection[str]] = lambda options: ()
    main: tuple[str, ...] = ()
    score_inputs: tuple[str, ...] = ()
    tests_areas: bool = False
    correction: verification.Correction | None = None

    @refusals.worded()
    def job(self, table: Table | None, values: Mapping[str, Any]) -> "Job":
        """Raises `InputError` for options or data that cannot be analysed.

        Beside the analysis's own options, `values` may hold `SUBSET`, `SPLIT_BY` and the project's
        `WORDS`.
        """
        words = {each.name: values[each.name] for each in WORDS if each.name in values}
        common = (SUBSET.name, SPLIT_BY.name, *words)
        own = {name: x for name, x in values.items() if name not in common}
        if table is None:
            options: Any = build(self.options, own)
            return Job(
                self, self.prepare(table, options), options, build(Words, words).vocabulary([])
            )
        subset, held = (each.parse(values.get(each.name)) for each in (SUBSET, VALIDATE_IN))
        dividing = [
            name
            for each, condition in ((SUBSET, subset), (VALIDATE_IN, held))
            for name in (columns_in(table, each, condition) if condition else ())
        ]
        table = restricted(table, subset)
        own = with_categories_as_numbers(table, self.settings, own)
        options = build(self.options, own)
        used = [table.find(name) for name in self.columns(own, conditions=False)]
        read = map(table.find, self.reads(values, table.columns))
        spoken = build(Words, words).vocabulary(
            [table.whole_column(name) for name in dict.fromkeys(read)]
        )
        remarks = (*table.remarks, *table.remarks_on([], also=dividing))

        @refusals.worded()
        def job_for(part: Table, remarks: Sequence[str] = ()) -> Job:
            part = verification.with_undone_missing(part, options)
            require_subject_rows(part, used)
            sample = self.prepare(part, options)
            told = tuple(dict.fromkeys([*remarks, *part.remarks_on(used)]))
            job = Job(self, sample, options, spoken, told, warnings=self._guard(part, options))
            return self._allowing_for_unverified(job, part)

        with vocabulary.using(spoken):
            if not (split_by := values.get(SPLIT_BY.name)):
                return replace(job_for(table, remarks), left_out=table.left_out, subset=subset)
            sample = split(table, split_by, used, job_for)
            return Job(self, sample, options, spoken, remarks, table.left_out, subset)

    def _allowing_for_unverified(self, job: "Job", table: Table) -> "Job":
        named = as_tuple(getattr(job.options, "marker", None))
        markers = [*job.sample.columns] if isinstance(job.sample, Screen) else named
        status, correction = getattr(job.options, "status", None), self.correction
        found = verification.selection(table, status, markers)
        if not (correction and verification.is_wanted(correction, job.options, found)):
            return replace(job, selection=found)
        if not job.options.sampling_weight:
            verification.require_fair_exclusions(table, job.options)
        quick = verification.is_quick
        corrected = replace(self, run=correction.run, is_quick=quick, rehearse=_no_kernels)
        sample = partly_verified(table, job.options, self.prepare, correction.grade)
        remarks = [*job.remarks, found.text] if found else job.remarks
        return replace(job, analysis=corrected, sample=sample, remarks=remarks)

    def _guard(self, table: Table, options: Any) -> list[Note]:
        """Of saved scores, in the subjects by whom the analysis judges them."""
        if not table.fitted or table.companion is not None:
            return []
        judged = divided(table, getattr(options, VALIDATE_IN.name, None))[1] or table
        named = (x for role in ("marker", "base") for x in as_tuple(getattr(options, role, None)))
        markers = list(map(table.find, named))
        if self.tests_areas:
            saved_scores.refuse_nested(judged, markers)
        return list(saved_scores.warnings(judged, markers))

    @property
    def rehearsals(self) -> list[Rehearsal]:
        """The last is the whole."""
        early = [Rehearsal(f"{self.name}-early", self.early.rehearse)] if self.early else []
        return [*early, Rehearsal(self.name, self.rehearse)]

    @property
    def settings(self) -> list[Option]:
        """Its own options, and those that every analysis of a table has."""
        return [*declared(self.options), *([SUBSET, SPLIT_BY] if self.needs_data else [])]

    def idle(self, values: Mapping[str, Any]) -> set[str]:
        """The options that a panel need not show. One that has a value stays, to be cleared."""
        choices = {
            each.name: values[each.name]
            for each in self.settings
            if each.kind in ("choice", "choices") and each.name in values
        }
        try:
            unused = self.unused(build(self.options, choices))
        except InputError:
            return set()
        defaults = {each.name: each.default for each in self.settings}
        return {x for x in unused if values.get(x) in (None, (), [], defaults.get(x))}

    def columns(self, values: Mapping[str, Any], conditions: bool = True) -> list[str]:
        """The columns that the values name, if need be without those of `conditions` on rows."""
        names: list[str] = []
        for each in self.settings:
            if each.kind in ("column", "columns") and (value := each.parse(values.get(each.name))):
                names += value if each.repeats else [value]
            elif each.kind == "condition" and conditions:
                with contextlib.suppress(InputError):  # `job` explains it
                    names += inputs_of(each.parse(values.get(each.name)) or "")
        return list(dict.fromkeys(names))

    def reads(self, values: Mapping[str, Any], available: Sequence[str]) -> list[str]:
        """The columns that a result depends on. With none named in its list, any may be one."""
        lists = (x.name for x in self.settings if x.name in ("marker", "variable") and x.repeats)
        takes_any = any(not values.get(name) for name in lists)
        return [*available] if takes_any else self.columns(values)


@dataclass(frozen=True)
class Job:
    """A validated run, which shares nothing that can change.

    `remarks` and `left_out` tell what was done to the table before the sample was drawn from it.
    With a `selection`, the marker decided who has a status, and nothing corrects for that.
    """

    analysis: Analysis
    sample: Sample
    options: Any
    vocabulary: Vocabulary
    remarks: Sequence[str] = ()
    left_out: Mapping[str, int] = field(default_factory=dict)
    subset: str | None = None
    warnings: Sequence[Note] = ()
    selection: verification.Selection | None = None

    @property
    def is_quick(self) -> bool:
        if isinstance(self.sample, Split):
            return all(job.is_quick for job in self.sample.jobs.values())
        return self.analysis.is_quick(self.sample, self.options)

    @property
    def rehearsal(self) -> Rehearsal | None:
        """What must be compiled before it runs, if anything."""
        analysis = self.analysis
        if analysis.rehearse is _no_kernels or not analysis.needs_kernels(self.options):
            return None
        is_whole = not isinstance(self.sample, Split)
        is_early = is_whole and analysis.early and analysis.early.suits(self.sample, self.options)
        return analysis.rehearsals[0 if is_early else -1]

    @property
    def coding(self) -> str:
        with vocabulary.using(self.vocabulary):
            return " ".join([self.sample.describe(), *self.remarks])

    @refusals.worded()
    def run(self, progress: Progress | None = None) -> Result:
        start, options = time.perf_counter(), asdict(self.options)
        if self.subset:
            options[SUBSET.name] = self.subset
        with vocabulary.using(self.vocabulary):
            if isinstance(self.sample, Split):
                result = self.sample.run(progress or Progress())
                options[SPLIT_BY.name] = self.sample.column
            else:
                result = self.analysis.run(self.sample, self.options, progress or Progress())
                intervals = interval_methods.sentences(result.shown_estimates)
                result = replace(result, methods=writeup.paragraph(result.methods, *intervals))
            if self.selection:
                correction = self.analysis.correction
                result = verification.of_the_verified(
                    result, self.selection, correction, self.options
                )
        parts = (result.methods, *self.remarks)
        if isinstance(self.sample, Split):  # its last sentences are about each group
            parts = (*self.remarks, result.methods)
        methods = writeup.paragraph(*parts)
        return replace(
            result,
            analysis=self.analysis.name,
            methods=methods,
            warnings=[*self.warnings, *result.warnings],
            method_sentences=writeup.sentences_of(methods),
            finding_sentences=writeup.sentences_of(result.findings),
            vocabulary=self.vocabulary,
            draws=kept_draws(result.draws),
            coding=self.coding,
            n={**self.sample.n, **self.left_out},
            options=options,
            version=__version__,
            seconds=time.perf_counter() - start,
        )
