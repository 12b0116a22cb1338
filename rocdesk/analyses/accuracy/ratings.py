"""The `ratings` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis, Level
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.figures.roc import band_caption, roc_figure
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.rules import wording
from rocdesk.analyses.shared.sentences import empirical as empirical_text
from rocdesk.analyses.shared.tables import by_columns, by_label, estimates_table
from rocdesk.data.samples.roles import TwoGroupRoles
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.models.parametric import ratings
from rocdesk.models.ranks import empirical
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Points
from rocdesk.results.tree import Estimate, Note, Number, Result, Section
from rocdesk.task import Progress

MOST_CATEGORIES = 30


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Level, TwoGroupRoles):
    pass


def prepare(table: Table, options: Options) -> TwoGroups:
    sample = two_groups(table, options)
    count = np.union1d(*sample.groups).size
    if not 3 <= count <= MOST_CATEGORIES:
        other = "the yes/no analysis" if count < 3 else "the binormal model or the empirical curve"
        raise InputError(
            f"“{sample.marker}” has {count:,} different values, but a rating scale needs 3 to "
            f"{MOST_CATEGORIES}. Use {other} instead."
        )
    return sample


def _warnings(fit: ratings.RatingFit) -> list[Note]:
    notes = []
    if fit.misfit and fit.misfit[2] < 0.01:
        notes.append(
            Note("The binormal curve fits these ratings poorly. Report the empirical AUC.")
        )
    # The curve meets the diagonal at a probit of a / (1 - b).
    if fit.a > 0 and fit.a < 1.5 * abs(1 - fit.b):
        text = (
            "The fitted curve dips visibly below the diagonal, which a real reader's seldom does."
        )
        notes.append(Note(f"{text} Treat its area with care."))
    return notes


def _methods(sample: TwoGroups, categories: int, trapezoid: Estimate, tested: bool) -> str:
    return writeup.paragraph(
        writeup.design(sample),
        f"The {categories} observed rating categories were taken as intervals of a latent "
        "continuous variable, and a binormal ROC curve was fitted by maximum likelihood (Dorfman "
        f"and Alf, 1969). The {formats.percent(trapezoid.level)} confidence interval of the area "
        "under it (AUC) was formed on the probit scale, from the expected information.",
        empirical_text.TWO_SIDED,
        tested and "Goodness of fit was tested by the deviance.",
        "The empirical (trapezoidal) AUC was computed for comparison.",
    )


def _findings(sample: TwoGroups, fit: ratings.RatingFit, trapezoid: Estimate) -> str:
    a, b = writeup.in_turn(fit.parameters(trapezoid.level).values(), ["thousandths"] * 2)
    misfit = ""
    if fit.misfit:
        deviance, freedom, p = fit.misfit
        misfit = (
            f"The deviance was {deviance:.2f} on {formats.counted(freedom, 'degree')} of freedom "
            f"({formats.p_clause(p)})."
        )
    auc = writeup.stated(fit.auc(trapezoid.level), test="against 0.5")
    return writeup.paragraph(
        writeup.included(sample.n),
        f"The binormal AUC of {sample.marker_label} was {auc}, "
        f"and the empirical AUC {formats.with_interval(trapezoid)}.",
        f"The fitted curve had intercept {a} and slope {b}.",
        misfit,
    )


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level, curve = options.level, empirical.segments(sample)
    fit = ratings.fit(curve)
    if fit is None:
        raise InputError(
            f"The ratings in “{sample.marker}” do not determine a binormal curve: too few "
            "categories hold both cases and controls. Use the empirical curve instead."
        )
    auc, trapezoid, parameters = (
        fit.auc(level),
        options.area(empirical.area_estimate(curve, level)),
        fit.parameters(level),
    )
    caption, band = (
        "The fitted curve. Dots are the observed points.",
        band_caption(level, "confidence"),
    )
    figure = roc_figure(
        "roc", "ROC curve", "", {"": fit.roc(level)}, caption, about_bands=band, areas={"": auc}
    )
    dots = Points(curve.fpr[1:-1], curve.sensitivity[1:-1], style=1, large=True, is_summary=True)
    areas = estimates_table(
        {"Binormal": auc, "Empirical": trapezoid},
        f"The binormal area has a standard error of {auc.standard_error:.3g}. The empirical one "
        "joins the observed points by straight lines, and so tends to be lower. Each p value is "
        "two-sided, against 0.5.",
    )
    note = "The curve is probit(sensitivity) = a + b × probit(1 − specificity)."
    if fit.misfit:
        deviance, freedom, p = fit.misfit
        note += f" Goodness of fit: deviance {deviance:.2f} on {freedom} df, {formats.p_clause(p)}."
    rows = by_label(parameters)
    control_name, case_name = vocabulary.groups()
    counts = by_columns(
        "Ratings, from the most abnormal",
        {
            "Rating": [wording.cutoff_text(sample.levels, 1, x, x) for x in curve.cutoffs],
            case_name: [Number(n, "count") for n in curve.cases.tolist()],
            control_name: [Number(n, "count") for n in curve.controls.tolist()],
        },
        "",
    )
    return Result(
        title=f"Maximum-likelihood binormal ROC analysis of {sample.marker_label}",
        summary="The ratings are taken as bins of a continuous impression. "
        "The AUC is the chance that "
        "this impression is stronger for a randomly chosen case than for a randomly chosen "
        "control.",
        estimates={"auc": auc, "auc_empirical": trapezoid, **parameters},
        headline="auc",
        sections=[
            Section("Accuracy", [replace(figure, marks=[*figure.marks, dots]), areas]),
            Section(
                "Model",
                [
                    estimates_table(
                        rows, note, "Maximum-likelihood fit", dict.fromkeys(rows, "thousandths")
                    ),
                    counts,
                ],
            ),
        ],
        warnings=cautions.direction(sample, auc) + _warnings(fit),
        methods=_methods(sample, curve.cutoffs.size, trapezoid, bool(fit.misfit)),
        findings=_findings(sample, fit, trapezoid),
    )


ANALYSIS = Analysis(
    name="ratings",
    question=methods.QUESTION,
    method="Ratings (binormal fit)",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=lambda sample, options: True,
)
