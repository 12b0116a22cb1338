"""Fits the marker's distribution in each group as a function of covariates.

| Model | Each group is |
| --- | --- |
| spline | a Dirichlet process mixture of B-spline regressions |
| gp-mixture | such a mixture whose components' means are Gaussian processes |
| gp | normal, with Gaussian-process mean and log variance (Rodríguez and Martínez, 2014) |
| linear | a normal linear regression |

`trees` and `semiparametric` have the other two models. The first two here are from Inácio de
Carvalho, Jara and de Carvalho (2015), section 4.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.models.core.curves import PRIOR_DRAWS
from rocdesk.models.core.scale import CLOSE_ALLOWANCE, Scored, score_groups
from rocdesk.models.covariates import knots
from rocdesk.models.covariates.conditional import Conditional, Point, subject_at
from rocdesk.models.covariates.design import Shape, Term, design, extend_prior, terms_for
from rocdesk.models.mcmc.driver import (
    Sampled,
    Schedule,
    Watch,
    unwatched,
)
from rocdesk.models.mixtures import checks
from rocdesk.models.mixtures.censored_ties import Ties, find_ties
from rocdesk.models.mixtures.draws import areas
from rocdesk.models.mixtures.group_samplers import (
    DirichletProcess,
    Group,
    Heteroscedastic,
    NormalRegression,
    truncation,
)
from rocdesk.models.mixtures.posterior import (
    PRIORS,
    Posterior,
    SamplerType,
    Settings,
    sample_groups,
    sample_mixtures,
)
from rocdesk.models.refusal import Refusal
from rocdesk.task import Progress, in_parallel

CURVES = {
    "spline": "spline",
    "gp-mixture": "process",
    "gp": "process",
    "polya-tree": "spline",
    "semiparametric": "spline",
    "linear": "line",
}
# Components as narrow as the pooled model's would thread chance lines through a few subjects, and
# hold the chains there.
PRIOR = PRIORS["default"]._replace(tau_s2=2.0)
_SINGLE_NORMALS: dict[str, SamplerType] = {"gp": Heteroscedastic, "linear": NormalRegression}
_CANDIDATE_KNOTS = (0, 1, 2, 3, 4)
_CANDIDATE_LENGTHS = (0.6, 0.3, 0.15)
# A more flexible curve must beat a simpler one by this much, on the deviance scale.
WORTHWHILE_GAIN = 2.0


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


def design_of(terms: Sequence[Term], sample: CovariateSample, group: int) -> Floats:
    return design(terms, {**sample.values[group], "": sample.pooled.groups[group]})


def fitted_terms(
    sample: CovariateSample,
    shapes: Sequence[Shape],
    scores: Sequence[Floats],
    rescale: bool,
    progress: Progress,
) -> list[list[Term]]:
    """Each group's terms, with the knots that its `scores` call for."""

    def of(group: int) -> list[Term]:
        shape = knots.adapted(sample, group, shapes[group], scores[group])
        return terms_for(sample, group, shape, rescale)

    return in_parallel(of, range(2), progress)


def fit(
    sample: CovariateSample,
    model: Model,
    points: Sequence[Point],
    seed: int,
    progress: Progress,
    watch: Watch[Sampled] = unwatched,
) -> RegressionFit:
    settings, markers = model.settings, sample.pooled.groups
    scored = score_groups(
        markers, settings.rescale and model.name != "linear", censor=True, allowance=CLOSE_ALLOWANCE
    )
    ties = find_ties(markers, scored)
    terms = fitted_terms(sample, model.shapes, scored.scores, settings.rescale, progress)
    groups = []
    for g, scores in enumerate(scored.scores):
        blocked = CURVES[model.name] == "process"
        prior, structure = extend_prior(
            settings.prior, terms[g], sample.values[g], settings.rescale, blocked
        )
        if ties and model.name != "linear":
            structure = structure._replace(censored=ties.censored(scores))
        groups.append(Group(scores, design_of(terms[g], sample, g), prior, structure))
    subjects = [subject_at(terms, point) for point in points]
    area = partial(ties.areas if ties else areas, sign=sample.pooled.sign)
    if model.is_mixture:
        posterior = sample_mixtures(groups, subjects, area, settings, seed, progress, watch)
    else:
        check_scatter(sample, scored.scores, [each.design for each in groups])
        sampler, schedule = _SINGLE_NORMALS[model.name], settings.schedule
        posterior = sample_groups(sampler, groups, subjects, area, schedule, seed, progress, watch)
    return RegressionFit(posterior, scored, terms, ties)


def check_scatter(
    sample: CovariateSample, scores: Sequence[Floats], designs: Sequence[Floats]
) -> None:
    for name, values, own, rows in zip(
        GROUP_NAMES, sample.pooled.groups, scores, designs, strict=True
    ):
        centred = own - own.mean()
        left = centred - np.linalg.lstsq(rows.T, centred)[0] @ rows
        exact = len(rows) < values.size and left.std() < 1e-9 * centred.std()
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
    shapes = [replace(first, knots=count, adapts=False) for count in _CANDIDATE_KNOTS]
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


def prior_areas(
    fit: RegressionFit, model: Model, points: Sequence[Point], sign: int, seed: int
) -> Floats:
    """Draws of the AUC at each point from the samplers run without subjects, and so the prior's."""
    draws = []
    for group, rng in zip(
        fit.posterior.groups, np.random.default_rng([seed, 3]).spawn(2), strict=True
    ):
        few = replace(group, scores=group.scores[:100], design=group.design[:, :100].copy())
        components = model.settings.components or truncation(group.prior, 1)
        sampler = (
            DirichletProcess(few, rng, components)
            if model.is_mixture
            else Heteroscedastic(few, rng)
        )
        sampler.forget()
        draws.append(sampler.advance(PRIOR_DRAWS))
    before = Conditional(draws, fit.terms, fit.scored.scale, sign, fit.ties)
    return np.array(list(map(before.auc, points)))
