"""The summary and manuscript paragraphs of `compare-yes-no`."""

from collections.abc import Mapping

from rocdesk.analyses.compare.yes_no.options import Options, Study
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared import several_tests
from rocdesk.analyses.shared.rules import sentences
from rocdesk.analyses.shared.rules.tables import RATES, rate_text
from rocdesk.results import formats
from rocdesk.results.tree import Estimate

Estimates = Mapping[str, Estimate]


def is_non_inferior(test: Estimate) -> bool:
    return (test.p_value or 0) < (1 - test.level) / 2


def non_inferiority(study: Study, estimates: Estimates, options: Options) -> str:
    told = []
    for name, margin in options.margins.items():
        test = estimates[f"non_inferiority_{name}"]
        verdict = "shown" if is_non_inferior(test) else "not shown"
        is_worse = (estimates[f"{name}_difference"].upper or 0) < -margin
        ending = ": it was worse by more than the margin." if is_worse else "."
        told.append(
            f"At a margin of {writeup.chosen_rate(margin)}, non-inferiority of {study.labels[0]} "
            f"in {name} was {verdict} (one-sided {formats.p_clause(test.p_value or 0)}){ending}"
        )
    return writeup.paragraph(*told)


def summary(study: Study, estimates: Estimates, options: Options) -> str:
    (first, second), verdicts = study.labels, []
    for name in RATES:
        gap = estimates[f"{name}_difference"]
        side = "higher" if (gap.estimate or 0) > 0 else "lower"
        is_clear = (gap.p_value or 0) < 1 - gap.level
        verdicts.append(f"a {side} {name}" if is_clear else f"no clear difference in {name}")
    return writeup.paragraph(
        f"Against {second}, {first} has {verdicts[0]} and {verdicts[1]}. The difference in "
        f"specificity is {rate_text(estimates['specificity_difference'])}.",
        non_inferiority(study, estimates, options),
    )


def methods(study: Study, estimates: Estimates, options: Options) -> str:
    return writeup.paragraph(
        writeup.coding(study.status),
        several_tests.methods(study.tests, study.n["excluded"]),
        "Both tests were done in the same subjects, and their sensitivities and specificities were "
        "compared by McNemar's test (McNemar, 1947), without continuity correction."
        if study.found.paired
        else "The tests were done in different subjects, and their sensitivities and specificities "
        "were compared by the score test (Miettinen and Nurminen, 1985).",
        options.predictive
        and "ppv_test" in estimates
        and "Predictive values were compared by the weighted generalised score test "
        "(Kosinski, 2013).",
        sentences.predictive_values(options.predictive),
        options.margins
        and "Non-inferiority was judged by a one-sided score test at the "
        f"{formats.percent(round((1 - options.level) / 2, 6))} level.",
    )


def findings(study: Study, estimates: Estimates, options: Options) -> str:
    told: list[str] = []
    for name in RATES:
        first, second = (
            f"{formats.rate(estimates[f'{name}[{key}]'].estimate or 0)} for {label}"
            for key, label in zip(study.names, study.labels, strict=True)
        )
        gap = writeup.stated(estimates[f"{name}_difference"], "rate", test="", named=not told)
        told.append(f"{name.capitalize()} was {first} and {second}, a difference of {gap}.")
    return writeup.paragraph(
        writeup.included(study.n), *told, non_inferiority(study, estimates, options)
    )
