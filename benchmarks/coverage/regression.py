"""How well each regression model recovers a known AUC curve, over repeated data sets.

python -m benchmarks.coverage.regression [DATA_SETS]
"""

import sys

import numpy as np
from scipy import stats

from rocdesk.data.samples.covariates import Covariate, CovariateSample
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.covariates import regression
from rocdesk.models.covariates.design import Shape
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.mixtures.posterior import Settings
from rocdesk.task import Progress

SUBJECTS = 150
GRID = np.linspace(0.1, 0.9, 9)
# The distribution of the noise, and of the difference of two such values.
NOISES = {
    "normal": (stats.norm(), stats.norm(scale=2**0.5)),
    "skewed": (stats.gumbel_r(scale=0.8), stats.logistic(scale=0.8)),
}


def gap(x):
    return 0.5 + 1.5 * np.cos(np.pi * x) ** 2 * (1 - x / 2)


def simulate(noise, rng):
    x = rng.random((2, SUBJECTS))
    y = x + [[0], [1]] * gap(x) + noise.rvs(x.shape, rng)
    order = np.argsort(y)
    x, y = (np.take_along_axis(each, order, axis=1) for each in (x, y))
    return CovariateSample(
        TwoGroups(*y), (Covariate("x", (0, 1)),), tuple({"x": row} for row in x), 0
    )


def outcomes(name, noise, difference, data_sets):
    shapes = [Shape(regression.CURVES[name])] * 2
    model = regression.Model(name, shapes, Settings(schedule=Schedule(2, 300, 2000)))
    truth = difference.cdf(gap(GRID))
    for seed in range(data_sets):
        sample = simulate(noise, np.random.default_rng(seed))
        fit = regression.fit(sample, model, [{"x": x} for x in GRID], seed, Progress())
        for index, value in enumerate(truth):
            auc = fit.posterior.auc(index, 0.95)
            yield (auc.estimate - value) ** 2, auc.lower <= value <= auc.upper


def main(data_sets):
    print("Each cell: root mean squared error of the AUC; coverage of the 95% band")
    print("| Model |", " | ".join(NOISES), "|")
    for name in regression.CURVES:
        means = [
            np.mean(list(outcomes(name, *pair, data_sets)), axis=0) for pair in NOISES.values()
        ]
        cells = [f"{squared**0.5:.3f}; {covered:.2f}" for squared, covered in means]
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
