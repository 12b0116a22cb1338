"""The tables and figures of `latent-class`."""

from collections.abc import Mapping

import numpy as np

from rocdesk.analyses.no_gold_standard.latent_class.options import Study
from rocdesk.analyses.shared.figures.forest import forest
from rocdesk.analyses.shared.rules.tables import RATES, rate_text
from rocdesk.analyses.shared.tables import by_label, estimates_table
from rocdesk.models.latent.classes.design import all_patterns
from rocdesk.models.latent.classes.fit_check import FitCheck
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Block, Cell, Estimate, Number, Style, Table

_MOST_PATTERNS = 64


def accuracy(study: Study, estimates: Mapping[str, Estimate], note: str) -> list[Block]:
    rates = {
        f"{x}[{test.name}]": estimates[f"{x}[{test.name}]"] for test in study.tests for x in RATES
    }
    rows: list[list[Cell]] = [
        [test.label, *(rate_text(rates[f"{x}[{test.name}]"]) for x in RATES)]
        for test in study.tests
    ]
    title = f"Accuracy of the tests, with {formats.interval_name(next(iter(rates.values())))}s"
    others = {key: each for key, each in estimates.items() if key not in rates}
    styles: dict[str, Style] = {x.label: "rate" for key, x in others.items() if "prevalence" in key}

    def by_test(rate: str) -> dict[str, Estimate]:
        return {test.label: rates[f"{rate}[{test.name}]"] for test in study.tests}

    return [
        Table(title, ["Test", "Sensitivity", "Specificity"], rows, note, wide=True, key="accuracy"),
        *(
            forest(x, f"{x.capitalize()} of each test", x.capitalize(), by_test(x), [], "")
            for x in RATES
        ),
        estimates_table(by_label(others), "Posterior medians.", "The population", styles),
    ]


def patterns(study: Study, check: FitCheck) -> Table:
    counts, results = study.design.counts, all_patterns(study.design.tests)
    common = np.argsort(-counts, axis=None, kind="stable")[
        : min(np.count_nonzero(counts), _MOST_PATTERNS)
    ]
    names = list(study.populations)
    rows: list[list[Cell]] = [
        [
            *names[place : place + 1],
            " ".join("−+"[x] for x in results[pattern]),
            Number(int(counts[place, pattern]), "count"),
            Number(float(check.expected[place, pattern]), "tenths"),
            Number(float(check.risks[place, pattern]), "rate"),
        ]
        for place, pattern in sorted(divmod(int(x), counts.shape[1]) for x in common)
    ]
    columns = [
        *(["Population"] if names else []),
        "Results",
        "Observed",
        "Expected",
        f"Chance of {vocabulary.condition()}",
    ]
    note = (
        f"The results are those of {', '.join(each.label for each in study.tests)}, in that order."
    )
    if len(rows) < np.count_nonzero(counts):
        note += f" Only the {len(rows)} most common are shown."
    return Table("Patterns of results", columns, rows, note, key="patterns")


def pairs(study: Study, check: FitCheck) -> Table:
    rows: list[list[Cell]] = [
        [
            f"{study.tests[a].label} and {study.tests[b].label}",
            Number(found, "count"),
            Number(due, "tenths"),
            Number(chance, "proportion"),
        ]
        for (a, b), (found, due, chance) in check.agreements.items()
    ]
    note = "Tests that agree more often than the model allows, with a small chance, err together."
    columns = ["Tests", "Agree in", "Expected", "Chance of as many"]
    return Table("Agreement of each pair", columns, rows, note)


def priors(study: Study) -> list[list[str]]:
    rows = [[each.label, str(each.prior)] for each in study.parameters]
    for row in rows[len(rows) - study.design.correlations :]:
        row[1] = "Uniform from 0 to 0.9"
    return rows
