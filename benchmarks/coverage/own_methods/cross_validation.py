"""The cross-validated AUC of a logistic combination, from one repeat of ten folds.

The truth for a study is the AUC, in 20,000 new subjects, of the rule learnt from all of it.
"""

from dataclasses import replace

import numpy as np

from benchmarks.coverage.own_methods import rivals
from benchmarks.coverage.own_methods.rivals import LEVEL
from benchmarks.coverage.own_methods.tables import cells, limits, print_heading, print_row
from benchmarks.populations.panels import PANELS
from rocdesk.models.scores import combination
from rocdesk.task import Progress

FOLDS = 10
# Each panel, and the name of its row.
SHOWN = {
    "5 noise markers": "5 useless",
    "3 markers, few subjects": "3, one useless",
    "30 markers, 15 cases": "30, 25 useless",
    "3 strong markers": "3 strong",
}


def _intervals(values, is_case, seed):
    records = combination.cross_validate(values, is_case, True, FOLDS, 1, seed, Progress())
    record = records["logistic"]
    # The same seed deals the folds that `cross_validate` used.
    folds = combination._folds(values, is_case, FOLDS, np.random.default_rng(seed))
    return (
        limits(record.auc(LEVEL)),
        limits(replace(record, noise=np.zeros(1)).auc(LEVEL)),
        rivals.ledell(record.placements[0], is_case, folds),
    )


def cross_validated(count):
    print_heading("Sizes", "Markers", "AUC", "rocdesk", "Without inflation", "LeDell")
    for row, (title, name) in enumerate(SHOWN.items()):
        panel, rng, intervals, truths = PANELS[title], np.random.default_rng(row), [], []
        new_values, new_is_case, _ = panel.draw(rng, 10_000, 10_000)
        for seed in range(count):
            values, is_case, _ = panel.draw(rng)
            rules = combination.learn(values, is_case, True, Progress())
            scores = rules.logistic.scores(rules.terms.scores(new_values))
            truths.append(combination.area(scores, new_is_case))
            intervals.append(_intervals(values, is_case, seed))
        found = cells(intervals, np.array(truths), 0.5)
        print_row(f"{panel.controls} + {panel.cases}", name, f"{np.mean(truths):.2f}", *found)
