"""Bootstrap validation: what fitted models can be expected to achieve in new subjects.

Each resample is fitted as the data were. Its optimism is how much better its models do in it than
in all the subjects (Efron, 1983; Harrell et al., 1996). That stands for the error of the apparent
performance, so its mean is taken off, and its standard deviation is the error that is left.
Its quantiles will not do: for a weak marker they are skewed the wrong way, and miss too often.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.prediction import logistic as fitting
from rocdesk.kernels.prediction import performance
from rocdesk.models.prediction import logistic, reclassification
from rocdesk.models.prediction.logistic import Fit
from rocdesk.task import Progress, batches, in_parallel

_CELLS_IN_A_BATCH = 60_000
_BATCHES_IN_A_ROUND = 8


@dataclass(frozen=True)
class Validated:
    """By the name of a measure, each with a first axis for the models.

    `optimisms` have a last axis for the resamples. Net benefit has one for the thresholds.
    """

    apparent: Mapping[str, Floats]
    optimisms: Mapping[str, Floats]

    def corrected(self, name: str, weights: Sequence[float]) -> tuple[Floats, Floats]:
        """A weighted sum over the models, and its standard error."""
        apparent, optimisms = (np.tensordot(weights, x[name], 1) for x in vars(self).values())
        optimisms = np.ma.masked_invalid(optimisms)
        mean, spread = optimisms.mean(axis=-1), optimisms.std(axis=-1, ddof=1)
        return apparent - np.ma.filled(mean, np.nan), np.ma.filled(spread, np.nan)


class _Judge:
    def __init__(self, outcomes: Floats, thresholds: Floats, groups: Floats) -> None:
        self._outcomes, self._cuts, self._groups = outcomes, logistic.log_odds(thresholds), groups

    def measures(self, scores: Floats, orders: Floats, counts: Floats) -> dict[str, Floats]:
        """`scores` are by model, resample and subject."""
        found = np.empty((*scores.shape[:2], 2 + self._cuts.size))
        for own, order, out in zip(scores, orders, found, strict=True):
            performance.measure(own, order, self._outcomes, counts, self._cuts, out)
        measures = {"auc": found[..., 0], "brier": found[..., 1]}
        measures["net_benefit"] = found[..., 2:].transpose(0, 2, 1)
        if self._groups.size:
            indices = reclassification.indices(scores, self._outcomes, self._groups, counts)
            measures |= {name: np.array([0 * x, x]) for name, x in indices.items()}
        return measures

    def slopes(self, scores: Floats) -> Floats:
        found = np.empty(scores.shape[:2])
        for own, out in zip(scores, found, strict=True):
            performance.slopes(own, self._outcomes, out)
        return found


def _resamples(outcomes: Floats, count: int, rng: np.random.Generator) -> Floats:
    """How often each subject is drawn. One with a single group is drawn again."""
    size = outcomes.size
    drawn = rng.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size).astype(float)
    if (is_flat := (counts @ outcomes) % size == 0).any():
        counts[is_flat] = _resamples(outcomes, int(is_flat.sum()), rng)
    return counts


def validate(
    models: Sequence[Fit],
    thresholds: Floats,
    groups: Floats,
    replicates: int,
    seed: int,
    progress: Progress,
) -> Validated:
    """With the risks that bound `groups`, the second model reclassifies the first's subjects."""
    outcomes = models[0].outcomes
    judge, everyone = _Judge(outcomes, thresholds, groups), np.ones((1, outcomes.size))

    def optimisms(job: tuple[slice, np.random.Generator]) -> dict[str, Floats]:
        counts = _resamples(outcomes, job[0].stop - job[0].start, job[1])
        scores = np.empty((len(models), *counts.shape))
        for model, own in zip(models, scores, strict=True):
            fitting.refit(model.design, outcomes, model.coefficients, counts, own)
        orders = scores.argsort()
        seen, tested = (judge.measures(scores, orders, each) for each in (counts, everyone))
        # A maximum-likelihood fit has a slope of 1 in its own data.
        return {name: seen[name] - tested[name] for name in seen} | {
            "slope": 1 - judge.slopes(scores)
        }

    parts = batches(replicates, max(_CELLS_IN_A_BATCH // outcomes.size, 1))
    jobs, found = list(zip(parts, np.random.default_rng(seed).spawn(len(parts)), strict=True)), []
    for turn in batches(len(jobs), _BATCHES_IN_A_ROUND):
        progress.report(turn.start / len(jobs), "Validating by the bootstrap")
        found += in_parallel(optimisms, jobs[turn], progress)
    scores = np.array([model.scores() for model in models])[:, None]
    apparent = {k: x[..., 0] for k, x in judge.measures(scores, scores.argsort(), everyone).items()}
    return Validated(
        apparent | {"slope": np.ones(len(models))},
        {name: np.concatenate([each[name] for each in found], axis=-1) for name in found[0]},
    )


def rehearse() -> None:
    logistic.rehearse()
    model = logistic.fit(np.arange(4.0)[None], np.array([0, 1, 0, 1]))
    validate([model], np.array([0.5]), np.zeros(0), 2, 1, Progress())
