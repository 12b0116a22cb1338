"""The `combination` analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.combination import cautions, text
from rocdesk.analyses.combination.formulas import Formulas, formulas
from rocdesk.analyses.combination.options import SCORES, Options, Study, prepare
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared import validation
from rocdesk.analyses.shared.figures.forest import forest
from rocdesk.analyses.shared.figures.roc import roc_figure
from rocdesk.analyses.shared.formulas import units_note
from rocdesk.analyses.shared.tables import by_columns, estimates_table, with_methods
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel
from rocdesk.models.prediction.performance import groups_of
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
    Suggestion,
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
        f"{vocabulary.condition()}, and log is the natural logarithm.{units_note([*panel.labels])} "
        "The "
        "logistic score is the log odds at this sample's share of cases, and the other has mean 0 "
        "and SD 1 here. Both are shrunken, and hold only for values like those observed. "
        + text.mixture_note(rules)
    )
    return replace(by_columns("Weights, fitted to all subjects", columns, note), wide=True)


def _saving(study: Study, score: str, rules: Rules) -> list[Block]:
    if study.everyone is None:
        return []
    (rows, values), label = study.everyone, f"Save the {text.NAMES[score]} as a column"
    return [
        NewColumn(label, f"{score}_score", rows, rules.scores(values.T)[score]),
        Note(text.OPTIMISM),
    ]


def _subjects(panel: Panel) -> tuple[Floats, np.ndarray]:
    """Their values, a row each, and who is a case."""
    values = np.column_stack([np.concatenate(each.values) for each in panel.series])
    return values, np.repeat([False, True], [each.size for each in panel.rows])


def _validated(other: Panel, rules: Rules, options: Options) -> dict[str, Estimate]:
    values, is_case = _subjects(other)
    return {
        name: replace(
            options.area(
                empirical.area_estimate(
                    empirical.segments(groups_of(scores, is_case)), options.level
                )
            ),
            label="AUC in validation",
            p_value=None,
        )
        for name, scores in rules.scores(values).items()
    }


def _validation_section(
    estimates: Mapping[str, Estimate], validated: Mapping[str, Estimate]
) -> Section:
    derived = [estimates[f"auc_{name}"] for name in _ROWS]
    columns = {
        "": list(_ROWS.values()),
        "Derivation, cross-validated": list(map(formats.with_interval, derived)),
        "Validation": [formats.with_interval(validated[name]) for name in _ROWS],
    }
    title = f"AUC in derivation and validation, with {formats.interval_name(derived[0])}s"
    note = with_methods(
        "Each score is applied to the validation set unchanged.", [*derived, *validated.values()]
    )
    return Section(
        "Validation", [replace(by_columns(title, columns, note, "validation"), wide=True)]
    )


def run(study: Study, options: Options, progress: Progress) -> Result:
    result, rules = _derived(study, options, progress)
    if (other := study.sets.validation) is None:
        return result
    validated, score = _validated(other, rules, options), options.score
    derivation = study.sets.derivation.n
    return replace(
        result,
        summary=f"This is the {text.NAMES[score]}, frozen, in the validation set. Its "
        "cross-validated AUC in the derivation set is "
        f"{formats.with_interval(result.estimates['auc'])}.",
        estimates={**result.estimates, "validated_auc": validated[score]}
        | {f"validated_auc_{name}": each for name, each in validated.items()},
        headline="validated_auc",
        sections=[
            _validation_section(result.estimates, validated),
            *(replace(each, n=derivation) for each in result.sections),
        ],
        methods=writeup.paragraph(
            result.methods, validation.methods(study.sets, "The scores were")
        ),
        findings=writeup.paragraph(
            validation.included(study.sets),
            *writeup.sentences_of(result.findings)[1:],
            f"In the validation set, the AUC of the {text.NAMES[score]} was "
            f"{writeup.stated(validated[score])}.",
        ),
    )


def _derived(study: Study, options: Options, progress: Progress) -> tuple[Result, Rules]:
    panel = study.sets.derivation
    names, score = [each.name for each in panel.series], options.score
    values, is_case = _subjects(panel)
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
    publish = Suggestion("Derive a plainer score", {"marker": names}, "risk-score")
    offer = "For a paper, a plain logistic regression has odds ratios, and takes categories too."
    result = Result(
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
                    Note(offer, publish, is_offer=True),
                    *_saving(study, score, rules),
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
    return result, rules


def is_quick(study: Study, options: Options) -> bool:
    panel = study.sets.derivation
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
    score_inputs=("marker",),
)
