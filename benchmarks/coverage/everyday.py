"""Coverage of the default 95% intervals of cut-offs, comparisons, partial areas and the like.

python -m benchmarks.coverage.everyday [DATA_SETS] [--unbalanced] [FAMILY ...]

Controls are standard normal, and cases are normal with the same spread.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.results import formats

SETTINGS = [(15, 15, 0.7), (15, 15, 0.95), (100, 100, 0.7), (100, 100, 0.95)]
UNBALANCED = [(100, 5, 0.85), (100, 10, 0.9), (200, 20, 0.95), (500, 50, 0.95)]
FINE = (np.arange(20_000) + 0.5) / 20_000
PREVALENCE = 0.1


class Study:
    def __init__(self, controls, cases, auc, seed):
        self.rng, self.auc, self.seed = np.random.default_rng([cases, seed]), auc, seed
        self.shift, self.status = 2**0.5 * ndtri(auc), np.repeat([0, 1], [controls, cases])
        self.noise = self.rng.normal(size=controls + cases)
        self.marker = self.noise + self.shift * self.status

    def run(self, name, columns=None, **values):
        frame = pd.DataFrame({"marker": self.marker, "status": self.status, **(columns or {})})
        values = {"marker": "marker", "status": "status", **values}
        return ANALYSES[name].job(Table("simulated", frame), values).run()

    def roc(self, fpr):
        return ndtr(self.shift + ndtri(fpr))

    def measures(self, cutoff):
        sensitivity, specificity = ndtr(self.shift - cutoff), ndtr(cutoff)
        return {
            "sensitivity": sensitivity,
            "specificity": specificity,
            "lr_positive": sensitivity / (1 - specificity),
            "lr_negative": (1 - sensitivity) / specificity,
        }


def covers(estimate, truth):
    """No interval counts as a miss. An absent single limit is an unbounded one."""
    if estimate.lower is None and estimate.upper is None:
        return estimate.limits_text is not None
    low = -np.inf if estimate.lower is None else estimate.lower
    return low <= truth <= (np.inf if estimate.upper is None else estimate.upper)


def area(study):
    yield "AUC", covers(study.run("empirical").estimates["auc"], study.auc)


def curve(study):
    result = study.run(
        "empirical", min_specificity=0.8, at_specificity=0.9, band="simultaneous",
        bootstrap=["percentile", "bca"], replicates=500, seed=study.seed,
    )  # fmt: skip
    found = result.estimates
    yield "AUC, percentile bootstrap (not a default)", covers(found["auc_percentile"], study.auc)
    yield "AUC, BCa bootstrap (not a default)", covers(found["auc_bca"], study.auc)
    yield (
        "Partial AUC, specificity 0.8 to 1",
        covers(found["pauc"], 0.2 * study.roc(0.2 * FINE).mean()),
    )
    narrow = study.run("empirical", min_sensitivity=0.9).estimates["pauc"]
    yield "Partial AUC, sensitivity 0.9 to 1", covers(narrow, 0.1 * study.roc(0.1 * FINE).mean())
    yield (
        "Sensitivity at specificity 0.9",
        covers(found["sensitivity[specificity=0.9]"], study.roc(0.1)),
    )
    band, rates = result.sections[0].blocks[0].marks[1], FINE[::40]
    low, high = (np.interp(rates, band.x, limit) for limit in (band.lower, band.upper))
    yield "Simultaneous band", ((low <= study.roc(rates)) & (study.roc(rates) <= high)).all()


def cutoffs(study):
    middle = study.shift / 2
    found = study.run(
        "cutoffs", cutoff=middle, prevalence=0.25, cost_ratio=2, replicates=500, seed=study.seed
    ).estimates
    for name, key, truth in (
        ("Youden", "youden", middle),
        ("closest to the corner", "corner", middle),
        ("least cost", "cost", middle + np.log(0.75 / 0.5) / study.shift),
        ("sensitivity 0.9", "rule_out", study.shift - ndtri(0.9)),
        ("specificity 0.9", "rule_in", ndtri(0.9)),
    ):
        yield f"Cut-off, {name}", covers(found[f"cutoff[{key}]"], truth)
    labels = {
        "sensitivity": "Sensitivity",
        "specificity": "Specificity",
        "lr_positive": "LR+ and PPV",
        "lr_negative": "LR− and NPV",
    }
    for key, truth in study.measures(middle).items():
        yield (
            f"{labels[key]} at a fixed cut-off",
            covers(found[f"{key}[cutoff={formats.exact(middle)}]"], truth),
        )
    for key, truth in study.measures(found["cutoff"].estimate).items():
        yield f"{labels[key]} at the Youden cut-off", covers(found[key], truth)


def comparisons(study):
    """The second marker is correlated 0.5 with the first, and has an AUC lower by 0.1."""
    shift = 2**0.5 * ndtri(study.auc - 0.1)
    other = (
        0.5 * study.noise
        + 0.75**0.5 * study.rng.normal(size=study.noise.size)
        + shift * study.status
    )
    both = {"marker": ["marker", "other"]}
    found = study.run("compare", {"other": other}, **both).estimates
    yield "AUC difference, paired", covers(found["auc_difference"], 0.1)
    yield "The same, plain DeLong (not a default)", covers(found["auc_difference_delong"], 0.1)
    found = study.run("compare", {"other": other}, min_specificity=0.8, **both).estimates
    truth = 0.2 * (study.roc(0.2 * FINE) - ndtr(shift + ndtri(0.2 * FINE))).mean()
    yield "Partial AUC difference, paired", covers(found["pauc_difference"], truth)
    apart = study.rng.normal(size=study.noise.size) + shift * study.status
    columns = {
        "marker": np.append(study.marker, apart),
        "status": np.tile(study.status, 2),
        "site": np.repeat([1, 2], apart.size),
    }
    yield (
        "AUC difference, independent",
        covers(study.run("compare", columns, group="site").estimates["auc_difference"], 0.1),
    )


def clusters(study):
    """Three rows for each subject, correlated 0.5."""
    status = np.repeat(study.status, 3)
    noise = (np.repeat(study.noise, 3) + study.rng.normal(size=status.size)) / 2**0.5
    columns = {
        "marker": noise + study.shift * status,
        "status": status,
        "id": np.arange(status.size) // 3,
    }
    result = study.run("clustered", columns, subject="id", replicates=200)
    yield "AUC, clustered", covers(result.estimates["auc"], study.auc)
    band = result.sections[0].blocks[0].marks[1]
    low, high = (np.interp(0.2, band.x, limit) for limit in (band.lower, band.upper))
    yield "Clustered band at specificity 0.8", low <= study.roc(0.2) <= high


def fits(study):
    """Data sets on which a fit is refused are left out of its row."""
    skewed = {"marker": np.exp(study.marker)}
    yield (
        "AUC, Box–Cox",
        covers(
            study.run("binormal", skewed, transform="box-cox", draws=1000).estimates["auc"],
            study.auc,
        ),
    )
    rating = np.searchsorted(study.shift / 2 + np.array([-1, -0.33, 0.33, 1]), study.marker)
    try:
        yield (
            "AUC, five ratings",
            covers(study.run("ratings", {"marker": rating}).estimates["auc"], study.auc),
        )
    except InputError:
        yield "AUC, five ratings", np.nan


def usefulness(study):
    fpr = ndtr(ndtri(FINE) - study.shift)
    for prevalence in (0.5, PREVALENCE):
        truth = np.mean(prevalence * FINE / (prevalence * FINE + (1 - prevalence) * fpr))
        found = study.run("precision-recall", prevalence=prevalence, seed=study.seed).estimates
        yield (
            f"Average precision, prevalence {prevalence}",
            covers(found["average_precision"], truth),
        )
    odds = PREVALENCE / (1 - PREVALENCE)
    risk = 1 / (1 + np.exp(-study.shift * (study.marker - study.shift / 2)) / odds)
    found = study.run(
        "decision-curve",
        {"marker": risk},
        risk="given",
        prevalence=PREVALENCE,
        threshold=PREVALENCE,
    ).estimates
    truth = PREVALENCE * (2 * ndtr(study.shift / 2) - 1)
    yield "Net benefit of given risks", covers(found[f"net_benefit[threshold={PREVALENCE}]"], truth)


FAMILIES = {
    each.__name__: each for each in (area, curve, cutoffs, comparisons, clusters, fits, usefulness)
}


def main(data_sets, names, settings):
    print("| Interval |", " | ".join(f"{m} + {n}, AUC {auc}" for m, n, auc in settings), "|")
    print("| --- " * 5 + "|")
    for name in names:
        columns = [
            pd.DataFrame(
                [dict(FAMILIES[name](Study(*setting, seed))) for seed in range(data_sets)]
            ).astype(float)
            for setting in settings
        ]
        for row in columns[0]:
            cells = (
                f"{each[row].mean():.3f}"
                + f" ({each[row].isna().mean():.0%} refused)" * bool(each[row].isna().any())
                for each in columns
            )
            print(f"| {row} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    words = [each for each in sys.argv[1:] if each != "--unbalanced"]
    settings = UNBALANCED if "--unbalanced" in sys.argv else SETTINGS
    main(int(words[0]) if words else 600, words[1:] or FAMILIES, settings)
