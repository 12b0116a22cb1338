"""Polya tree regression (after Branscum, Johnson, Hanson and Gardner, 2008).

It is the model without a gold standard, with every subject verified: in each group, the
marker shifts with the covariates, and its errors follow a Polya tree that is centred on a normal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.data.samples.terms import Terms
from rocdesk.data.samples.unverified import Unverified, Verdicts
from rocdesk.kernels.polya.latent_status import LOCATION, LOG_SPREAD, RISK, SKEW, Model
from rocdesk.models.core.curves import DISTRIBUTION_DRAWS, PRIOR_DRAWS
from rocdesk.models.core.scale import Scored, score_groups
from rocdesk.models.covariates.conditional import Conditional, Point
from rocdesk.models.covariates.design import Shape
from rocdesk.models.covariates.regression import check_scatter, design_of, fitted_terms
from rocdesk.models.covariates.shift_scale import ALLOWANCES, first_suited
from rocdesk.models.covariates.tree_draws import TreeDraws
from rocdesk.models.latent import model as latent
from rocdesk.models.latent.model import LatentSettings
from rocdesk.models.latent.sampler import COST_PER_CELL, Hamiltonian, peaks
from rocdesk.models.mcmc.driver import Run, Sampled, Watch, generators, run_chains, unwatched
from rocdesk.models.mcmc.residuals import quantile_residuals
from rocdesk.models.mixtures.censored_ties import Ties, find_ties
from rocdesk.models.refusal import Refusal
from rocdesk.task import Progress

MOST_SUBJECTS = 20_000
# A looser tree follows chance bumps in the errors, which then pin the slopes too firmly.
SETTINGS = LatentSettings(weight=latent.WEIGHT)
_STEPS_PER_SPREAD, _STEPS = 8, (80, 600)
_RESIDUAL_DRAWS = 200
_PINNED = 1e8  # the precision of a prior that leaves a parameter no room


@dataclass(frozen=True)
class TreeRegression:
    """`run` has the AUC at each watched point."""

    model: Conditional
    scored: Scored
    run: Run
    trees: Model

    @property
    def bins(self) -> int:
        return self.trees.edges.size + 1

    def prior_areas(self, points: Sequence[Point], seed: int) -> Floats:
        drawn = latent.prior_points(self.trees, PRIOR_DRAWS, np.random.default_rng([seed, 1]))
        model = _with_points(self.model, drawn, self.trees.leaves)
        if not (model.ties and model.ties.is_tied):  # a prior reaches far beyond the data
            model = replace(model, ties=Ties.none(np.sinh(np.linspace(-4, 4, 200))))
        return np.array(list(map(model.auc, points)))

    def residuals(self, sample: CovariateSample, group: int) -> Floats:
        model, scores = self.model, self.scored.scores[group]
        below, mass = (
            model.draws[group]
            .thinned(_RESIDUAL_DRAWS)
            .chances(scores, design_of(model.terms[group], sample, group), model.censored(scores))
        )
        return quantile_residuals(below.mean(axis=0), mass.mean(axis=0))


def _scored(sample: CovariateSample) -> Scored:
    """On a standardised scale that is unbent, if that suits."""
    found = [score_groups(sample.pooled.groups, True, True, x) for x in (np.inf, *ALLOWANCES)]
    by_scale = {each.scale: each for each in found}
    return by_scale[first_suited(sample, by_scale)]


def _model(
    sample: CovariateSample, scored: Scored, designs: Sequence[Floats], settings: LatentSettings
) -> Model:
    """A subject counts only in its own class, so each can bring its own group's design."""
    slopes, values = max(map(len, designs)) - 1, np.concatenate(sample.pooled.groups)
    rows = np.hstack([np.pad(each[1:], ((0, slopes + 1 - len(each)), (0, 0))) for each in designs])
    status = Verdicts("", "", np.repeat([0, 1], [each.shape[1] for each in designs]))
    terms = Terms.none(values.size), Terms((), rows, {})
    everyone = Unverified("", 1, values, np.arange(values.size), None, status, *terms, 0)
    edges = latent.bin_edges(np.sort(values), scored.scale, latent.BINS, (1, 1))
    model = latent.binned_model(everyone, edges, settings)[0]
    # That model's skew acts before the shift, which would change the errors' shape with the mean.
    model.precisions[np.add(latent.class_starts(model), SKEW)] = _PINNED
    return model._replace(edges=scored.scale.scores(edges), order=0)


def _least_squares(model: Model, scores: Sequence[Floats], designs: Sequence[Floats]) -> Floats:
    """A point to climb from."""
    point = model.means.copy()
    point[RISK] = np.log(scores[1].size / scores[0].size)
    for group, start in enumerate(latent.class_starts(model)):
        coefficients = np.linalg.lstsq(designs[group].T, scores[group])[0]
        spread = (scores[group] - coefficients @ designs[group]).std()
        point[start + LOCATION], point[start + LOG_SPREAD] = coefficients[0], np.log(spread)
        point[latent.marker_slopes(model, group)][: coefficients.size - 1] = (
            coefficients[1:] / spread
        )
    return point


def _corners(scores: Floats, spread: float) -> Ties:
    """Close enough together for the narrower group, and reaching past the data."""
    low, high = scores.min() - 3 * spread, scores.max() + 3 * spread
    steps = int(np.clip(_STEPS_PER_SPREAD * (high - low) / spread, *_STEPS))
    return Ties.none(np.linspace(low, high, steps))


class _Chain:
    def __init__(self, sampler: Hamiltonian, model: Conditional, points: Sequence[Point]) -> None:
        self._sampler, self._model, self._points = sampler, model, points

    def burn(self, sweeps: int) -> None:
        self._sampler.burn(sweeps)

    def keep(self, sweeps: int) -> tuple[Floats, list[Floats]]:
        drawn = self._sampler.advance(sweeps)
        model = _with_points(self._model, drawn, self._sampler.model.leaves)
        return np.array(list(map(model.auc, self._points))), [drawn]


def _with_points(model: Conditional, points: Floats, leaves: int) -> Conditional:
    return replace(model, draws=[TreeDraws(points, group, leaves) for group in range(2)])


def fit(
    sample: CovariateSample,
    shapes: Sequence[Shape],
    settings: LatentSettings,
    points: Sequence[Point],
    seed: int,
    progress: Progress,
    watch: Watch[Sampled] = unwatched,
) -> TreeRegression:
    markers, schedule = sample.pooled.groups, settings.schedule
    if sample.pooled.size > MOST_SUBJECTS:
        raise Refusal("many-for-trees", subjects=sample.pooled.size, most=MOST_SUBJECTS)
    scored = _scored(sample)
    terms = fitted_terms(sample, shapes, scored.scores, True, progress)
    designs = [design_of(terms[g], sample, g) for g in range(2)]
    check_scatter(sample, scored.scores, designs)
    trees = _model(sample, scored, designs, settings)
    guess = _least_squares(trees, scored.scores, designs)
    spread = float(np.exp(min(guess[start + LOG_SPREAD] for start in latent.class_starts(trees))))
    ties = find_ties(markers, scored) or _corners(np.concatenate(scored.scores), spread)
    model = Conditional([], terms, scored.scale, sample.pooled.sign, ties)
    peak = peaks(trees, [guess], progress)[0]
    chains = [
        _Chain(Hamiltonian(trees, peak, schedule.burn_in, rng), model, points)
        for rng in generators(seed, schedule, progress)
    ]
    cost = COST_PER_CELL * (trees.counts.size + 200) + ties.edges.size * len(points)
    sampled = run_chains(chains, schedule, cost, DISTRIBUTION_DRAWS, progress, watch)
    model = _with_points(model, sampled.draws[0], trees.leaves)
    return TreeRegression(model, scored, sampled.run, trees)
