"""Bias and coverage of the time-dependent AUC.

python -m benchmarks.coverage.time_dependent ipcw|pooled|ddp [DATA_SETS]
"""

import sys
from functools import partial

import numpy as np

from benchmarks.populations.follow_up import ROLES, STUDIES
from rocdesk.analyses.time_dependent.options import Options
from rocdesk.data.samples.follow_up import FollowUpRoles, follow_ups
from rocdesk.errors import InputError
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.ranks import empirical
from rocdesk.models.survival import mixture
from rocdesk.models.survival.censoring_weights import CensoringWeights
from rocdesk.task import Progress

SUBJECTS, TIMES, FPRS = 300, (2.0, 4.0, 7.0), (0.1, 0.3, 0.5)


def ipcw(censoring, sample, seed):
    weights = CensoringWeights(sample, Options(censoring=censoring).stratifies)
    found = [weights.at(each, 0.95) for each in TIMES]
    return [each.auc for each in found], empirical.drawn_roc(found[1].curve, 0.95)


def ddp(sample, seed):
    fit = mixture.fit(sample, TIMES, np.array(TIMES), Schedule(1, 200, 600), seed, Progress())
    return [fit.auc(i, 0.95) for i in range(len(TIMES))], fit.roc(TIMES[1], 0.95)


def outcomes(estimator, study, data_sets):
    truths = [study.auc(each) for each in TIMES]
    heights = np.interp(FPRS, *study.rates(TIMES[1]))
    for seed in range(data_sets):
        try:
            table = study.table(SUBJECTS, np.random.default_rng(seed))
            (sample,) = follow_ups(table, FollowUpRoles(**ROLES))
            for each in TIMES:
                sample.check_time(each)
        except InputError:
            continue
        areas, roc = estimator(sample, seed)
        pairs, curve = list(zip(areas, truths, strict=True)), roc.curve
        lower, upper = (np.interp(FPRS, curve.x, each) for each in (curve.lower, curve.upper))
        yield (
            *(auc.estimate - truth for auc, truth in pairs),
            *(auc.lower <= truth <= auc.upper for auc, truth in pairs),
            np.mean((lower <= heights) & (heights <= upper)),
        )


def recovery(estimator, data_sets):
    print("| Study | True AUC | Bias | RMSE | Coverage | Band | Data sets |")
    for name, study in STUDIES.items():
        rows = np.array(list(outcomes(estimator, study, data_sets)))
        means = rows.mean(axis=0)
        cells = [
            ", ".join(f"{study.auc(each):.2f}" for each in TIMES),
            ", ".join(f"{x:+.3f}" for x in means[:3]),
            f"{np.sqrt(np.mean(rows[:, :3] ** 2)):.3f}",
            ", ".join(f"{x:.2f}" for x in means[3:6]),
            f"{means[6]:.2f}",
        ]
        print(f"| {name} |", " | ".join(cells), f"| {len(rows)} |", flush=True)


if __name__ == "__main__":
    estimator, data_sets = {
        "ipcw": (partial(ipcw, "auto"), 500),
        "pooled": (partial(ipcw, "pooled"), 500),
        "ddp": (ddp, 400),
    }[sys.argv[1]]
    recovery(estimator, int(sys.argv[2]) if len(sys.argv) > 2 else data_sets)
