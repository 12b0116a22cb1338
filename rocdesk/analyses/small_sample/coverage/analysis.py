"""The `coverage` analysis."""

from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.small_sample.coverage import text as coverage_text
from rocdesk.analyses.small_sample.coverage.options import Options
from rocdesk.analyses.small_sample.options import METHOD_NAMES, METHOD_STYLES, QUESTION
from rocdesk.arrays import Floats
from rocdesk.errors import InputError
from rocdesk.models.intervals.binomial import wilson
from rocdesk.models.likelihood import coverage, families
from rocdesk.models.likelihood.coverage import METHODS, Populations, Shape, Tally
from rocdesk.models.likelihood.families import MODELS, Model, check_limits
from rocdesk.options import declared
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Mark, Points, summaries
from rocdesk.results.tree import Cell, Estimate, Note, Number, Result, Section, Table
from rocdesk.task import Progress

_SHARES = {"coverage": "Coverage", "left": "Left misses", "right": "Right misses"}
_QUICK_MICROSECONDS = 2e6


@dataclass(frozen=True)
class Design:
    """Stands in for the sample of other analyses."""

    options: Options

    @property
    def n(self) -> dict[str, int]:
        return {"controls": self.options.controls, "cases": self.options.cases, "excluded": 0}

    def describe(self) -> str:
        options = self.options
        text = (
            f"Samples ({writeup.group_sizes(options.cases, options.controls)}) from the "
            f"{MODELS[options.model].adjective} model with an AUC of {options.auc:.6g}. "
            f"{options.direction.capitalize()} values indicate {vocabulary.condition()}."
        )
        for each in declared(Options):
            if each.name in coverage.SHAPE_FIELDS.get(MODELS[options.model].family, ()):
                text += f" {each.label}: {each.show(getattr(options, each.name))}."
        return text


def prepare(table: None, options: Options) -> Design:
    spec = MODELS[options.model]
    if min(options.controls, options.cases) < spec.fewest:
        raise InputError(
            f"The {spec.adjective} model needs at least {spec.fewest} controls (--controls) and "
            f"{spec.fewest} cases (--cases)."
        )
    options.specificities(options.model)
    if spec.family == families.TRUNCATED_NORMAL:
        check_limits(options.lower_limit, options.upper_limit)
    return Design(options)


def _populations(options: Options) -> Populations:
    shape = Shape(**{each.name: getattr(options, each.name) for each in fields(Shape)})
    sign, span = 1 if options.direction == "higher" else -1, options.specificities(options.model)
    return coverage.populations(MODELS[options.model], options.auc, shape, sign, span)


def _estimates(tally: Tally, levels: tuple[float, ...]) -> dict[str, Estimate]:
    estimates = {}
    for level in levels:
        for method in METHODS:
            shares = np.ravel(tally.shares(method, np.array([level])))
            limits = zip(shares, *wilson(shares, tally.fitted, 0.95), strict=True)
            for (name, label), (share, lower, upper) in zip(_SHARES.items(), limits, strict=True):
                estimates[_key(name, method, level)] = Estimate(
                    f"{label}, {METHOD_NAMES[method]}, {formats.percent(level)}",
                    float(share),
                    float(lower),
                    float(upper),
                    mcse=float(tally.error(float(share))),
                    method="wilson-simulation",
                )
    return estimates


def _key(share: str, method: str, level: float) -> str:
    return f"{share}_{method}[level={formats.exact(level)}]"


def _table(tally: Tally, levels: tuple[float, ...]) -> Table:
    estimates = _estimates(tally, levels)
    rows: list[list[Cell]] = []
    for level in levels:
        for method in METHODS:
            rows.append([formats.percent(level), METHOD_NAMES[method]])
            for name in _SHARES:
                each = estimates[_key(name, method, level)]
                rows[-1] += [Number(each.estimate, "fixed"), Number(each.mcse, "fixed")]
    columns = ["Level", "Method", *(name for label in _SHARES.values() for name in (label, "SE"))]
    note = (
        f"Shares of {tally.fitted:,} samples, each followed by its Monte Carlo standard error "
        "(SE). In a left miss the whole interval lies below the true area; in a right miss it "
        "lies above, and so overstates it. Ideally the two are equally frequent."
    )
    return Table("Coverage and misses", columns, rows, note)


def _figures(tally: Tally, levels: tuple[float, ...]) -> list[Figure]:
    chosen = np.array(levels)
    stated = np.union1d(np.linspace(min(*levels, 0.8), max(*levels, 0.99), 39), chosen)
    x = Axis("Stated level", (float(stated[0]), float(stated[-1])))
    coverages: list[Mark] = [Line(stated, stated, style=GUIDE, thin=True)]
    balance: list[Mark] = [Line(stated, 0 * stated, style=GUIDE, thin=True)]
    for method, style in METHOD_STYLES.items():
        covered, left, right = tally.shares(method, stated)
        lean = right - left
        lean_error = np.sqrt((left + right - lean**2) / tally.fitted)
        for marks, y, error in (
            (coverages, covered, tally.error(covered)),
            (balance, lean, lean_error),
        ):
            marks += [
                Band(stated, y - 2 * error, y + 2 * error, style),
                Line(stated, y, METHOD_NAMES[method] if marks is coverages else "", style),
                Points(chosen, np.interp(chosen, stated, y), style=style),
            ]
    lowest = min(mark.lower.min() for mark in coverages if isinstance(mark, Band))
    # The margin below leaves room for the legend.
    y_axis = Axis("Actual coverage", (max(lowest - 0.3 * (1 - lowest), 0), 1))
    caption = "The grey line marks exact coverage."
    return [
        Figure(
            "coverage",
            "Actual and stated coverage",
            x,
            y_axis,
            summaries(coverages),
            caption,
            square=True,
            about_bands="Bands span two standard errors each way.",
        ),
        Figure(
            "balance",
            "Balance of the misses",
            x,
            Axis("Right misses minus left misses"),
            summaries(balance),
            "Above zero, a method errs mostly by overstating the area. Lines as for coverage.",
            square=True,
        ),
    ]


def _section(title: str, done: list[Floats], levels: tuple[float, ...]) -> Section:
    tally = coverage.tally(done)
    return Section(title, [_table(tally, levels), *_figures(tally, levels)] if tally.fitted else [])


def _summary(options: Options, estimates: dict[str, Estimate]) -> str:
    level = 0.95 if 0.95 in options.levels else options.levels[0]
    best, root, wald = (
        f"{estimates[_key('coverage', method, level)].estimate:.1%}" for method in METHODS
    )
    area = coverage_text.simulated_area(options)
    return (
        f"The {formats.percent(level)} interval from r* covered the true {area} in {best} of the "
        f"samples, the likelihood ratio's in {root} and Wald's in {wald}."
    )


def run(design: Design, options: Options, progress: Progress) -> Result:
    sizes, levels = (options.controls, options.cases), tuple(sorted(options.levels))
    truth = _populations(options)
    for done in coverage.simulate(truth, sizes, options.replicates, options.seed, progress):
        progress.preview(partial(_section, "So far", done, levels))
    tally = coverage.tally(done)
    if not tally.fitted:
        raise InputError("The model could be fitted to none of the samples. Try larger groups.")
    warnings = []
    if failed := tally.drawn - tally.fitted:
        poisson = MODELS[options.model].family == families.POISSON
        cause = "a group had only zeros" if poisson else "the likelihood had no clear maximum"
        text = f"No interval exists for {failed:,} of {tally.drawn:,} samples, because {cause}."
        warnings.append(Note(f"{text} The shares below leave them out."))
    estimates = _estimates(tally, levels)
    covered = {x: [estimates[_key("coverage", each, x)] for each in METHODS] for x in levels}
    return Result(
        title="Coverage of small-sample intervals",
        summary=_summary(options, estimates),
        estimates=estimates,
        headline=None,
        sections=[_section("Results", done, levels)],
        warnings=warnings,
        details={"replicates": tally.drawn, "without_interval": failed},
        methods=coverage_text.methods(options),
        findings=coverage_text.findings(options, covered, failed),
    )


def _is_quick(design: Design, options: Options) -> bool:
    model = Model(MODELS[options.model].family, 0, 0, *options.specificities(options.model))
    each = coverage.microseconds(model, options.controls + options.cases)
    return each * options.replicates <= _QUICK_MICROSECONDS


def rehearse() -> None:
    options = Options(replicates=2)
    run(Design(options), options, Progress())


ANALYSIS = Analysis(
    name="coverage",
    question=QUESTION,
    method="Coverage simulation",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=_is_quick,
    needs_data=False,
    unused=Options.unused,
)
