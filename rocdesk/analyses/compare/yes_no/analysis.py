"""The `compare-yes-no` analysis."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rocdesk.analyses.compare import analysis as compare
from rocdesk.analyses.compare.yes_no import text
from rocdesk.analyses.compare.yes_no.options import Options, Study, prepare
from rocdesk.analyses.compare.yes_no.text import Estimates
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.figures.forest import forest
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.tables import MEASURES, RATES
from rocdesk.analyses.shared.tables import with_methods
from rocdesk.models.intervals.proportions import COHORT, Counted
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Figure
from rocdesk.results.tree import (
    Block,
    Cell,
    Crosstab,
    Estimate,
    Note,
    Number,
    Result,
    Section,
    Table,
)
from rocdesk.task import Progress

_RATIOS, _PREDICTIVE = ("lr_positive", "lr_negative"), ("ppv", "npv")
_TOGETHER = {"and": "Both positive (and)", "or": "Either positive (or)"}
_TESTS = {
    "rates_test": "Sensitivity and specificity together (Wald, 2 degrees of freedom)",
    "sensitivity_test": "Sensitivity (McNemar, with continuity correction)",
    "specificity_test": "Specificity (McNemar, with continuity correction)",
    "ppv_test": "Positive predictive value (Kosinski)",
    "npv_test": "Negative predictive value (Kosinski)",
    "lr_test": "Both likelihood ratios together (Wald, 2 degrees of freedom)",
}


def _contrasts(study: Study, options: Options) -> dict[str, Estimate]:
    found, level, estimates = study.found, options.level, {}
    for name in RATES:
        rates = found.rates(name)
        estimates[f"{name}_difference"] = rates.difference(f"Difference in {name}", level)
        estimates[f"{name}_ratio"] = rates.ratio(f"Relative {name}", level)
    for name in (*_RATIOS, *(_PREDICTIVE if options.predictive else ())):
        kind = "ratio" if name in _RATIOS else "difference"
        label = f"{kind.capitalize()} of {MEASURES[name][0].lower()}s"
        if name in _RATIOS:
            contrast = found.likelihood_ratios(name, level)
        else:
            contrast = found.predictive_values(name, options.predictive, level)
        estimates[f"{name}_{kind}"] = replace(contrast, label=label)
    for name, margin in options.margins.items():
        test = found.non_inferiority(name, margin, level)
        estimates[f"non_inferiority_{name}"] = replace(test, estimate=None, label="Non-inferiority")
    return estimates


def _tests(study: Study, options: Options) -> tuple[dict[str, Estimate], Table]:
    found, level, exact = study.found, options.level, {}
    tests = {"rates_test": found.jointly(RATES, level)}
    for name in RATES if found.paired else ():
        tests[f"{name}_test"], exact[f"{name}_test"] = found.mcnemar(name, level)
    # Other subjects have another prevalence, which alone would change the predictive values.
    if found.paired or options.predictive == COHORT:
        tests |= {f"{name}_test": found.kosinski(name, level) for name in _PREDICTIVE}
    tests["lr_test"] = found.jointly(_RATIOS, level)
    rows: list[list[Cell]] = [
        [
            _TESTS[key],
            Number(x.estimate, "thousandths"),
            Number(x.p_value, "p"),
            *([Number(exact.get(key), "p")] if exact else []),
        ]
        for key, x in tests.items()
    ]
    columns = ["Equality of", "χ²", "p", *(["Exact p"] if exact else [])]
    note = (
        "No p is adjusted for the others. Wald's tests need large counts, and fail if some are 0."
    )
    table = Table("Further tests", columns, rows, note, wide=True)
    return {key: replace(each, label=_TESTS[key]) for key, each in tests.items()}, table


def _main_table(study: Study, alone: list[Estimates], contrasts: Estimates, note: str) -> Table:
    rows: list[list[Cell]] = []
    for name in (x for x in (*RATES, *_RATIOS, *_PREDICTIVE) if x in alone[0]):
        (_, short, style), gap = MEASURES[name], contrasts.get(f"{name}_difference")
        ratio = contrasts.get(f"{name}_ratio")
        test = gap if name in RATES else gap and contrasts.get(f"{name}_test")
        rows.append(
            [
                short,
                *(formats.with_interval(own[name], style=style) for own in alone),
                rule_tables.rate_text(gap) if gap else "",
                formats.with_interval(ratio, style="ratio") if ratio else "",
                Number(test.p_value, "p") if test else "",
            ]
        )
    shown = [
        *(x for own in alone for x in own.values()),
        *(x for key, x in contrasts.items() if not key.endswith("_test")),
    ]
    title = f"Comparison, with {formats.interval_name(shown[0])}s"
    note = (
        f"Differences are the first less the second, and ratios the first over the second. LR: "
        f"likelihood ratio.{' PPV, NPV: predictive values.' if 'ppv' in alone[0] else ''} {note}"
    )
    if study.found.paired:
        note += " The p of each rate is McNemar's, without continuity correction."
    columns = ["", *study.labels, "Difference", "Ratio", "p"]
    return Table(title, columns, rows, with_methods(note, shown), wide=True, key="comparison")


def _forest(study: Study, contrasts: Estimates, margins: Mapping[str, float]) -> Figure:
    rows = {name.capitalize(): contrasts[f"{name}_difference"] for name in RATES}
    guides = [0.0, *{-margin for margin in margins.values()}]
    caption = (
        "Lines mark the margin (left) and no difference (right)."
        if margins
        else "The line marks no difference."
    )
    label = "Difference, {} − {}".format(*study.labels)
    return forest("differences", "Differences between the tests", label, rows, guides, caption)


def _counts(study: Study) -> Iterator[Table]:
    (first, second), results = study.labels, ("Positive", "Negative")
    for name, own in zip(
        vocabulary.groups()[::-1], study.found.counts[::-1].astype(int), strict=True
    ):
        rows = dict(zip(study.labels, own[:, ::-1], strict=True))
        table = rule_tables.crossed(name, "", rows, results)
        if study.found.paired:
            rows = dict(zip(results, own[::-1, ::-1], strict=True))
            table = rule_tables.crossed(
                name, first, rows, [f"{second} {x.lower()}" for x in results]
            )
        yield replace(table, key=f"counts-{int(name == vocabulary.groups()[1])}")


def run(study: Study, options: Options, progress: Progress) -> Result:
    found, counted = study.found, Counted(options.level, options.classical)
    note, warnings = rule_tables.prevalence_note(options.predictive), []

    def measures(counts: tuple[int, int, int, int]) -> Estimates:
        every = rule_tables.counted_estimates(*counts, options.predictive, counted)
        return {name: x for name, x in every.items() if name not in rule_tables.OVERALL}

    alone, contrasts = [measures(found.alone(x)) for x in range(2)], _contrasts(study, options)
    tests, tests_table = _tests(study, options)
    estimates = contrasts | tests
    estimates["sensitivity_difference"] = rule_tables.rate_headline(
        estimates["sensitivity_difference"]
    )
    for test, own in zip(study.names, alone, strict=True):
        estimates |= {f"{x}[{test}]": own[x] for x in own}
    main: list[Block] = [
        _main_table(study, alone, contrasts | tests, note),
        _forest(study, contrasts, options.margins),
    ]
    sections = [
        Section("Comparison", main),
        Section("Tests and counts", [tests_table, *_counts(study)]),
    ]
    if found.paired:
        together = {word: measures(found.combined(word == "and")) for word in _TOGETHER}
        estimates |= {f"{x}_{word}": own[x] for word, own in together.items() for x in own}
        columns = {_TOGETHER[word]: own for word, own in together.items()}
        table = rule_tables.side_by_side("The tests as one", columns, note, "together")
        sections.append(Section("Both tests together", [table]))
        if not (found.counts[:, 0, 1] + found.counts[:, 1, 0]).any():
            warnings.append(Note("The two tests gave the same result in every subject."))
    rules = [each.rule for each in study.tests]
    if options.group:
        rules = [f"{rule}, where {label}" for rule, label in zip(rules, study.labels, strict=True)]
    return Result(
        title="{} against {}, as yes/no tests".format(*study.labels),
        summary=text.summary(study, estimates, options),
        estimates=estimates,
        headline="sensitivity_difference",
        sections=sections,
        warnings=warnings,
        details={"paired": found.paired, "order": list(study.names)},
        methods=text.methods(study, estimates, options),
        findings=text.findings(study, estimates, options),
        crosstabs=[Crosstab(rule, *found.alone(x)) for x, rule in enumerate(rules)],
    )


ANALYSIS = Analysis(
    name="compare-yes-no",
    question=compare.ANALYSIS.question,
    method="Compare two yes/no tests",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=lambda study, options: True,
    main=("comparison", "counts-1", "counts-0"),
)
