"""The added-value test's size, and the coverage of what `added-value` and `calibration` report.

python -m benchmarks.coverage.risk_models [DATA SETS A ROW]

The truth is how the models fitted to each data set do in 100,000 further subjects.
"""

import sys
from collections import defaultdict

import numpy as np
from scipy.special import expit

from rocdesk.models.core.outcomes import Outcomes
from rocdesk.models.prediction import (
    calibration,
    logistic,
    optimism,
    performance,
    reclassification,
)
from rocdesk.task import Progress

LEVEL, THRESHOLDS, GROUPS = 0.95, np.array([0.1, 0.3]), np.array([0.1, 0.3])
# Subjects, the intercept, and the marker's log odds ratio for each standard deviation.
ROWS = [
    (100, -1, 0),
    (100, -1, 0.5),
    (100, -1, 2),
    (300, -1, 0),
    (300, -1, 0.5),
    (500, -3.3, 0),
    (500, -3.3, 1),
    (1000, -1, 0.3),
]
CORRECTED = [
    "auc",
    "auc_gain",
    "brier",
    "brier_gain",
    "slope",
    "benefit",
    "benefit_gain",
    "nri",
    "idi",
]
VALIDATED = [*CORRECTED, "intercept", "observed_expected"]


def subjects(size, intercept, effect, rng):
    """Age, sex and a marker that goes with age; the status; and the true risk."""
    age, sex, own = rng.normal(size=size), rng.integers(2, size=size), rng.normal(size=size)
    terms = np.array([age, sex, 0.4 * age + 0.84**0.5 * own])
    risks = expit(intercept + np.array([0.8, 0.5, effect]) @ terms)
    return terms, rng.random(size) < risks, risks


def truth(scores, risks):
    """With each subject counted as a case and as a control, in the shares of their true risk."""
    found, predicted = {}, expit(scores)
    areas = []
    for own in scores:
        ordered = risks[np.argsort(own)]
        below = np.cumsum(1 - ordered) - (1 - ordered) / 2
        areas.append(ordered @ below / (risks.sum() * (1 - risks).sum()))
    briers = ((predicted - risks) ** 2 + risks * (1 - risks)).mean(axis=1)
    worth = (risks - THRESHOLDS[:, None]) / (1 - THRESHOLDS[:, None])
    benefits = [((own >= THRESHOLDS[:, None]) * worth).mean(axis=1) for own in predicted]
    found = {"auc": areas[1], "auc_gain": areas[1] - areas[0]}
    found |= {"brier": briers[1], "brier_gain": briers[0] - briers[1]}
    found |= {"benefit": benefits[1], "benefit_gain": benefits[1] - benefits[0]}
    moves = reclassification.indices(scores[:, None], risks, GROUPS, np.ones((1, risks.size)))
    few, shift = slice(20_000), 0.0
    for _ in range(6):
        moved = expit(scores[1, few] + shift)
        shift += (risks[few] - moved).sum() / (moved @ (1 - moved))
    return found | {
        "nri": moves["nri"][0],
        "idi": moves["idi"][0],
        "slope": logistic.fit(scores[1:, few], risks[few]).in_units[1],
        "intercept": shift,
        "observed_expected": risks.mean() / predicted[1].mean(),
    }


def limits_of(found):
    limits = {
        name: (x.lower, x.upper) for name, x in found.estimates.items() if x.lower is not None
    }
    return limits | {name.removeprefix("net_"): x[1:] for name, x in found.benefits.items()}


def row(size, intercept, effect, sets):
    rng = np.random.default_rng([size, int(10 * effect)])
    everyone, _, risks = subjects(100_000, intercept, effect, rng)
    hits, gains, widths = defaultdict(list), [], []
    for seed in range(sets):
        terms, is_case, _ = subjects(size, intercept, effect, rng)
        models = [logistic.fit(terms[:count], is_case) for count in (2, 3)]

        def scores(of, models=models):
            return np.array([models[0].scores(of[:2]), models[1].scores(of)])

        true = truth(scores(everyone), risks)
        validated = optimism.validate(models, THRESHOLDS, GROUPS, 200, seed, Progress())
        corrected = performance.corrected(models, validated, THRESHOLDS, LEVEL)
        others, their_status, their_risks = subjects(size, intercept, effect, rng)
        held = performance.in_new_subjects(scores(others), their_status, THRESHOLDS, GROUPS, LEVEL)
        for stage, found in (("corrected", corrected), ("validated", held)):
            for name, (lower, upper) in limits_of(found).items():
                if name in true:
                    hits[stage, name].append((lower <= true[name]) & (true[name] <= upper))
        gain = corrected.estimates["auc_gain"]
        gains.append((gain.estimate, true["auc_gain"], gain.lower > 0))
        widths.append(gain.upper - gain.lower)
        ratio = logistic.effect(models[1], np.eye(3)[2], LEVEL, wald=False)
        hits["ratio"].append(ratio.lower <= effect <= ratio.upper)
        curve = calibration.smooth(their_risks, Outcomes.known(their_status), LEVEL).curve
        hits["curve"].append(np.mean((curve.lower <= curve.x) & (curve.x <= curve.upper)))
    coverage = {key: np.min(np.mean(each, axis=0)) for key, each in hits.items()}
    return coverage, (*np.mean(gains, axis=0), np.mean(widths)), risks.mean()


def size_of_test(size, intercept, added, sets):
    rng, rejected = np.random.default_rng([size, added]), 0
    for _ in range(sets):
        terms, is_case, _ = subjects(size, intercept, 0, rng)
        terms = np.vstack([terms, rng.lognormal(size=(added - 1, size))])
        rejected += (
            logistic.likelihood_ratio(logistic.fit(terms, is_case), added, LEVEL).p_value < 0.05
        )
    return rejected / sets


def main(sets):
    print("| Subjects | Intercept | 1 noise marker | 3 |")
    for size, intercept in ((50, -1), (100, -1), (300, -1), (500, -3.3), (1000, -1)):
        shares = (f"{size_of_test(size, intercept, added, 20 * sets):.3f}" for added in (1, 3))
        print(f"| {size:,} | {intercept} | {' | '.join(shares)} |", flush=True)
    found = {each: row(*each, sets) for each in ROWS}
    tables = {
        "Odds ratio and curve; gain in AUC: mean, truth, power and width": lambda c, g: [
            f"{c['ratio']:.2f}",
            f"{c['curve']:.2f}",
            *(f"{x:.4f}" for x in g[:2]),
            f"{g[2]:.2f}",
            f"{g[3]:.3f}",
        ],
        f"Corrected: {CORRECTED}": lambda c, g: [f"{c['corrected', x]:.3f}" for x in CORRECTED],
        f"Validated: {VALIDATED}": lambda c, g: [f"{c['validated', x]:.3f}" for x in VALIDATED],
    }
    for title, cells in tables.items():
        print(title)
        for (size, _, effect), (coverage, gain, share) in found.items():
            print(f"| {size:,} | {share:.2f} | {effect} | {' | '.join(cells(coverage, gain))} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
