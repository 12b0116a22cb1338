"""The `combination` analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.combination import cautions, text
from rocdesk.analyses.combination.formulas import Formulas, formulas
from rocdesk.analyses.combination.options import SCORES, Options, prepare
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.figures.forest import forest
from rocdesk.analyses.shared.figures.roc import roc_figure
from rocdesk.analyses.shared.tables import by_columns, estimates_table, with_methods
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel
from rocdesk.models.ranks import empirical
from rocdesk.models.scores import combination
from rocdesk.models.scores.combination import SINGLE, HeldOut, Rules
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Band, Figure
from rocdesk.results.tree import (
    Block,
    Cell,
    Estimate,
    Interval,
    NewColumn,
    Note,
    Number,
    Result,
    Section,
    Table,
)
from rocdesk.task import Progress

_ROWS = SCORES | {SINGLE: "Best single marker"}
_LINEAR = ("logistic", "linear")
_MOST_IN_A_SENTENCE = 10


def _estimates(
    records: Mapping[str, HeldOut], apparent: Mapping[str, float], options: Options
) -> dict[str, Estimate]:
    level = options.level
    found = {
        f"auc_{name}": replace(each.auc(level), label="Cross-validated AUC", p_value=None)
        for name, each in records.items()
    }
    found |= {f"gain_{name}": records[name].gain(records[SINGLE], level) for name in SCORES}
    found |= {
        f"apparent_auc_{name}": Estimate("Apparent AUC", value, level=level)
        for name, value in apparent.items()
    }
    return {name: found[f"{name}_{options.score}"] for name in ("auc", "gain")} | found


def _accuracy_table(estimates: Mapping[str, Estimate], folds: int, repeats: int) -> Table:
    rows = []
    for name, label in _ROWS.items():
        row: list[Cell] = [label]
        for each in (estimates[f"auc_{name}"], estimates.get(f"gain_{name}", Estimate("", None))):
            row += [Number(each.estimate, "proportion"), Interval(each.lower, each.upper)]
        rows.append([*row, Number(estimates[f"apparent_auc_{name}"].estimate, "proportion")])
    note = (
        f"From {folds} folds and {formats.counted(repeats, 'repeat')}. "
        "The gain is over the best single marker, which is chosen anew in each fold. The apparent "
        "AUC is in the subjects that a score was fitted to, and is therefore optimistic."
    )
    interval = formats.interval_name(estimates["auc"])
    columns = ["", "AUC", interval, "Gain", f"{interval} of gain", "Apparent AUC"]
    return Table(
        "Cross-validated area under the curve",
        columns,
        rows,
        with_methods(note, estimates.values()),
        wide=True,
    )


def _curves(
    records: Mapping[str, HeldOut], estimates: Mapping[str, Estimate], options: Options
) -> Figure:
    order = dict.fromkeys([options.score, *_ROWS])
    curves = {_ROWS[name]: records[name].roc(options.level) for name in order}
    areas = {_ROWS[name]: estimates[f"auc_{name}"] for name in order}
    caption = "The curves join all folds, whereas the AUCs are averages over the folds."
    band = (
        f"Shaded: the pointwise {formats.percent(options.level)} confidence band of the "
        f"{text.NAMES[options.score]}."
    )
    figure = roc_figure(
        "roc",
        "Cross-validated ROC curves",
        "",
        curves,
        caption,
        True,
        about_bands=band,
        areas=areas,
    )
    marks = [each for each in figure.marks if not isinstance(each, Band) or each.style == 0]
    return replace(figure, marks=marks)


def _singles(panel: Panel, options: Options) -> dict[str, Estimate]:
    """From the most informative to the least."""
    found = {
        each.name: options.area(
            empirical.area_estimate(empirical.segments(each.sample), options.level)
        )
        for each in panel.series
    }
    ranked = sorted(found.items(), key=lambda item: -abs((item[1].estimate or 0) - 0.5))
    return {name: replace(auc, p_value=None) for name, auc in ranked}


def _weights_table(panel: Panel, written: Formulas, rules: Rules) -> Table:
    columns: dict[str, Sequence[Cell]] = {"Term": ["Intercept", *written.worded]}
    for name, row in zip(_LINEAR, written.coefficients, strict=True):
        columns[SCORES[name]] = [formats.exact(each) for each in row]
    per_sd = rules.logistic.weights * np.where(rules.terms.sides < 0, -1, 1)
    columns["Logistic, per SD"] = ["", *(Number(each, "thousandths") for each in per_sd.tolist())]
    note = (
        "A score is the intercept plus each term times its weight; higher indicates "
        f"{vocabulary.condition()}, and log is the natural logarithm.{text.units_note(panel)} The "
        "logistic score is the log odds at this sample's share of cases, and the other has mean 0 "
        "and SD 1 here. Both are shrunken, and hold only for values like those observed. "
        + text.mixture_note(rules)
    )
    return replace(by_columns("Weights, fitted to all subjects", columns, note), wide=True)


def _saving(panel: Panel, score: str, scores: Floats) -> list[Block]:
    rows = np.concatenate(panel.rows)
    order = np.argsort(rows)
    if not np.diff(rows[order]).all():  # stacked groups put several subjects in a row
        return []
    label = f"Save the {text.NAMES[score]} as a column"
    return [NewColumn(label, f"{score}_score", rows[order], scores[order]), Note(text.OPTIMISM)]


def run(panel: Panel, options: Options, progress: Progress) -> Result:
    names, score = [each.name for each in panel.series], options.score
    values = np.column_stack([np.concatenate(each.values) for each in panel.series])
    is_case = np.repeat([False, True], [each.size for each in panel.rows])
    transform, (folds, repeats) = options.transform == "auto", options.design(panel)
    records = combination.cross_validate(
        values, is_case, transform, folds, repeats, options.seed, progress
    )
    progress.report(1.0, "Fitting all subjects")
    rules = combination.learn(values, is_case, transform, progress)
    scores = rules.scores(values)
    apparent = {name: combination.area(each, is_case) for name, each in scores.items()}
    estimates, singles = _estimates(records, apparent, options), _singles(panel, options)

    written = formulas(names, values, rules.terms, [rules.logistic, rules.linear])
    texts = {name: written.text(index) for index, name in enumerate(_LINEAR)}
    short = texts if len(names) <= _MOST_IN_A_SENTENCE else {}
    worded = written.text(_LINEAR.index(score), in_prose=True) if score in short else None
    labelled = {panel.labels[name]: each for name, each in singles.items()}
    rows = {f"{SCORES[name]} *": estimates[f"auc_{name}"] for name in SCORES} | labelled
    areas = forest("forest", "Areas under the curve", "AUC", rows, [0.5], "* Cross-validated.")
    singles_note = (
        "Empirical, in the same subjects and in the stated direction. An AUC below 0.5 points the "
        "other way; the combinations learn each marker's direction for themselves."
    )
    return Result(
        title=f"Combination of {len(names)} markers",
        summary=text.summary(score, estimates),
        estimates=estimates | {f"auc[{name}]": each for name, each in singles.items()},
        headline="auc",
        sections=[
            Section(
                "Accuracy",
                [
                    _accuracy_table(estimates, folds, repeats),
                    _curves(records, estimates, options),
                    areas,
                ],
            ),
            Section(
                "The scores",
                [
                    *(Note(f"{SCORES[name]} = {formula}") for name, formula in short.items()),
                    _weights_table(panel, written, rules),
                    *_saving(panel, score, scores[score]),
                ],
            ),
            Section("Each marker alone", [estimates_table(labelled, singles_note)]),
        ],
        warnings=cautions.warnings(panel, values, apparent, rules.terms.scores(values))
        + cautions.better_score(score, estimates),
        details={
            "folds": folds,
            "repeats": repeats,
            "best_single": names[rules.best],
            "formulas": texts,
            "penalty": rules.logistic.penalty,
            "components": [each.weights.size for each in rules.mixture.groups],
        },
        methods=text.methods(panel, options),
        findings=text.findings(panel, score, estimates, rules, worded),
    )


def is_quick(panel: Panel, options: Options) -> bool:
    folds, repeats = options.design(panel)
    return folds * repeats <= 50 and len(panel.series) <= 8 and panel.status.codes.size <= 1000


ANALYSIS = Analysis(
    name="combination",
    question="Do several markers do better together?",
    method="Combine markers (cross-validated)",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=is_quick,
)
