"""Fits the marker's distribution in each group as a function of covariates.

| Model | Each group is |
| --- | --- |
| spline | a Dirichlet process mixture of B-spline regressions |
| gp-mixture | such a mixture whose components' means are Gaussian processes |
| gp | normal, with Gaussian-process mean and log variance (Rodríguez and Martínez, 2014) |
| linear | a normal linear regression |

The first two are from Inácio de Carvalho, Jara and de Carvalho (2015), section 4.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.models.core.curves import INNER_FPR, Roc, closed_roc, posterior_curve
from rocdesk.models.core.scale import Scored, score_groups
from rocdesk.models.covariates.design import Shape, Term, design, extend_prior, terms_for
from rocdesk.models.mcmc.diagnostics import convergence
from rocdesk.models.mcmc.driver import (
    Sampled,
    Schedule,
    Watch,
    unwatched,
)
from rocdesk.models.mcmc.estimates import sampled_estimate
from rocdesk.models.mixtures import checks
from rocdesk.models.mixtures.censored_ties import Ties, find_ties
from rocdesk.models.mixtures.draws import areas, subject_probabilities
from rocdesk.models.mixtures.group_samplers import Group, Heteroscedastic, NormalRegression
from rocdesk.models.mixtures.posterior import (
    Posterior,
    SamplerType,
    Settings,
    Subject,
    sample_groups,
    sample_mixtures,
)
from rocdesk.models.refusal import Refusal
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress, batches, in_parallel

CURVES = {"spline": "spline", "gp-mixture": "process", "gp": "process", "linear": "line"}
_SINGLE_NORMALS: dict[str, SamplerType] = {"gp": Heteroscedastic, "linear": NormalRegression}
_CANDIDATE_KNOTS = (0, 1, 2, 3, 4)
_CANDIDATE_LENGTHS = (0.6, 0.3, 0.15)
_ADJUSTED_DRAWS = 2000
# A more flexible curve must beat a simpler one by this much, on the deviance scale.
WORTHWHILE_GAIN = 2.0

Point = Mapping[str, float]


@dataclass(frozen=True)
class Model:
    """`shapes` are the controls' and the cases'."""

    name: str
    shapes: Sequence[Shape]
    settings: Settings

    @property
    def is_mixture(self) -> bool:
        return self.name not in _SINGLE_NORMALS


@dataclass(frozen=True)
class RegressionFit:
    """The posterior's watched quantities are the AUCs at the points that `fit` was given."""

    posterior: Posterior
    scored: Scored
    terms: Sequence[Sequence[Term]]
    ties: Ties | None

    def criteria(self, progress: Progress) -> list[checks.Criteria]:
        return checks.both_criteria(self.posterior, self.scored, progress)


def subject_at(terms: Sequence[Sequence[Term]], point: Point) -> Subject:
    values = {name: np.array([float(value)]) for name, value in point.items()}
    return design(terms[0], values), design(terms[1], values)


def _design_of(terms: Sequence[Term], sample: CovariateSample, group: int) -> Floats:
    return design(terms, {**sample.values[group], "": sample.pooled.groups[group]})


def fit(
    sample: CovariateSample,
    model: Model,
    points: Sequence[Point],
    seed: int,
    progress: Progress,
    watch: Watch[Sampled] = unwatched,
) -> RegressionFit:
    settings, markers = model.settings, sample.pooled.groups
    scored = score_groups(markers, settings.rescale and model.name != "linear", censor=True)
    ties = find_ties(markers, scored)
    terms = [terms_for(sample, g, model.shapes[g], settings.rescale) for g in range(2)]
    groups = []
    for g, scores in enumerate(scored.scores):
        blocked = CURVES[model.name] == "process"
        prior, structure = extend_prior(
            settings.prior, terms[g], sample.values[g], settings.rescale, blocked
        )
        if ties and model.name != "linear":
            structure = structure._replace(censored=ties.censored(scores))
        groups.append(Group(scores, _design_of(terms[g], sample, g), prior, structure))
    subjects = [subject_at(terms, point) for point in points]
    area = partial(ties.areas if ties else areas, sign=sample.pooled.sign)
    if model.is_mixture:
        posterior = sample_mixtures(groups, subjects, area, settings, seed, progress, watch)
    else:
        _check_scatter(sample, groups)
        sampler, schedule = _SINGLE_NORMALS[model.name], settings.schedule
        posterior = sample_groups(sampler, groups, subjects, area, schedule, seed, progress, watch)
    return RegressionFit(posterior, scored, terms, ties)


def _check_scatter(sample: CovariateSample, groups: Sequence[Group]) -> None:
    for name, values, group in zip(GROUP_NAMES, sample.pooled.groups, groups, strict=True):
        centred = group.scores - group.scores.mean()
        left = centred - np.linalg.lstsq(group.design.T, centred)[0] @ group.design
        exact = len(group.design) < values.size and left.std() < 1e-9 * centred.std()
        if exact or values[0] == values[-1]:
            raise Refusal("no-scatter", marker=sample.pooled.marker, group=name)


@dataclass(frozen=True)
class Candidate:
    shape: Shape
    criteria: Sequence[checks.Criteria]


def compare_shapes(
    sample: CovariateSample, model: Model, points: Sequence[Point], seed: int, progress: Progress
) -> list[Candidate]:
    """Short fits of ever more flexible curves, as far as the data allow."""
    first = model.shapes[0]
    shapes = [replace(first, knots=knots) for knots in _CANDIDATE_KNOTS]
    if first.curve == "process":
        shapes = [replace(first, length=length) for length in _CANDIDATE_LENGTHS]
    settings = replace(model.settings, schedule=Schedule(draws=4000))
    candidates: list[Candidate] = []
    for index, shape in enumerate(shapes):
        stage = progress.stage(f"Comparing curves ({index + 1} of {len(shapes)})")
        try:
            trial = fit(sample, Model(model.name, [shape] * 2, settings), points[:1], seed, stage)
        except Refusal:
            if not candidates:
                raise
            break
        candidates.append(Candidate(shape, trial.criteria(progress)))
    return candidates


def best_shapes(candidates: Sequence[Candidate], criterion: str) -> list[Shape]:
    """For each group, the simplest curve that no other beats by `WORTHWHILE_GAIN`."""
    chosen = []
    for group in range(2):
        scores = [each.criteria[group] for each in candidates]
        deviances = np.array([s.waic if criterion == "waic" else -2 * s.lpml for s in scores])
        chosen.append(
            candidates[int(np.argmax(deviances <= deviances.min() + WORTHWHILE_GAIN))].shape
        )
    return chosen


def adjusted_roc(
    fit: RegressionFit, sample: CovariateSample, level: float, seed: int, progress: Progress
) -> tuple[Estimate, Roc, Floats]:
    """The covariate-adjusted curve (Inácio and Rodríguez-Álvarez, 2022), and its area's draws.

    It is the distribution of the cases' placement values among controls with the same
    covariates, under Bayesian bootstrap weights. The cases must have the controls' covariates.
    """
    scores, at_cases = fit.scored.scores[1], _design_of(fit.terms[0], sample, 1)
    draws = fit.posterior.draws[0].thinned(_ADJUSTED_DRAWS)
    censored = fit.ties.censored(scores) if fit.ties else np.zeros((0, 3))
    calls = batches(len(draws), max(100_000 // scores.size, 1))

    def curves(job: tuple[slice, np.random.Generator]) -> tuple[Floats, Floats]:
        batch, rng = job
        some = draws[batch]
        below, mass, _ = subject_probabilities(some, scores, at_cases, censored)

        def placements(share: Floats | float) -> Floats:
            cdfs = below + share * mass
            return (1 - cdfs if sample.pooled.sign > 0 else cdfs).clip(0, 1)

        # A tied case lies anywhere among the controls that it ties with.
        anywhere = placements(rng.random(below.shape)) if censored.size else placements(0)
        weights, steps = rng.dirichlet(np.ones(scores.size), len(some)), INNER_FPR.size + 1
        cells = np.searchsorted(INNER_FPR, anywhere) + steps * np.arange(len(some))[:, None]
        masses = np.bincount(cells.ravel(), weights.ravel(), steps * len(some)).reshape(-1, steps)
        return 1 - (weights * placements(0.5)).sum(axis=1), masses.cumsum(axis=1)[:, :-1]

    jobs = zip(calls, np.random.default_rng([seed, 1]).spawn(len(calls)), strict=True)
    aucs, heights = map(np.concatenate, zip(*in_parallel(curves, jobs, progress), strict=True))
    chains = fit.posterior.run.traces.shape[1]  # the stored draws lie chain after chain
    check = convergence(aucs[: aucs.size // chains * chains].reshape(chains, -1))
    auc = sampled_estimate(aucs, check, level, "Adjusted AUC")
    no_cutoffs = np.full(INNER_FPR.size, np.nan)
    return auc, closed_roc(posterior_curve(INNER_FPR, heights.T, level), no_cutoffs), aucs
