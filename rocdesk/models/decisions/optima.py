"""Optimal cut-offs, their intervals, and the optimism of choosing them on the same data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.resampling.weighted_curves import SAME_RATE
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.decisions.rules import MOST_RESAMPLED, Rules
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.intervals.separation import few_misclassified
from rocdesk.task import Progress

# Above rounding error, and below the smallest real difference among millions of subjects.
_SAME_SCORE = 1e-14
MOST_LISTED = 20
_REACH = 2.3
# Skipping corners loses a fixed share of a standard error from the optimism. In groups this large
# that is below the third decimal.
_LARGE_GROUP, _MOST_IN_LARGE_GROUPS = 10_000, 300


@dataclass(frozen=True)
class Criterion:
    """`score` is to be maximised over the last axis of false positive rates and sensitivities.

    With a `target`, the measure that `focus` names must reach it. Unless `may_abstain`, calling
    nobody positive is no answer.
    """

    score: Callable[[Floats, Floats], Floats]
    focus: str = ""
    target: float = 0.0
    may_abstain: bool = True

    def best(self, fpr: Floats, sensitivity: Floats) -> np.ndarray:
        scores = self.score(fpr, sensitivity)
        if not self.may_abstain:
            scores[..., 0] = -np.inf
        return scores >= scores.max(axis=-1, keepdims=True) - _SAME_SCORE


YOUDEN = Criterion(lambda fpr, sensitivity: sensitivity - fpr, may_abstain=False)
CORNER = Criterion(lambda fpr, sensitivity: -(fpr**2 + (1 - sensitivity) ** 2), may_abstain=False)


def least_cost(cost_ratio: float, prevalence: float) -> Criterion:
    """A missed case costs `cost_ratio` false alarms."""
    weight = cost_ratio * prevalence / (cost_ratio * prevalence + 1 - prevalence)
    return Criterion(lambda fpr, sensitivity: weight * sensitivity - (1 - weight) * fpr)


def reaching(focus: str, target: float) -> Criterion:
    def score(fpr: Floats, sensitivity: Floats) -> Floats:
        if focus == "sensitivity":
            return np.where(sensitivity >= target - SAME_RATE, -fpr, -np.inf)
        return np.where(fpr <= 1 - target + SAME_RATE, sensitivity, -np.inf)

    return Criterion(score, focus, target)


@dataclass(frozen=True)
class Optimum:
    """`corners` are the equally good rules, strictest first. `ends` index the interval's cut-offs.

    `optimism` is how far the chosen rule's sensitivity and specificity overstate its own. If
    `counted`, the interval comes from the binomial distribution, and if `stood_in`, from ordinary
    resamples in place of Bayesian draws. `replicated` has the corner that each replicate or draw
    chose.
    """

    corners: Integers
    ends: tuple[int, int] | None = None
    optimism: tuple[float, float] | None = None
    counted: bool = False
    replicated: Integers | None = None
    stood_in: bool = False


def _needs_resamples(rules: Rules, corner: int) -> bool:
    wrong = rules.fpr[corner], 1 - rules.sensitivity[corner]
    return few_misclassified(wrong, (group.size for group in rules.sample.groups))


def _first_and_last(best: np.ndarray) -> tuple[Integers, Integers]:
    return best.argmax(axis=-1), best.shape[-1] - 1 - best[..., ::-1].argmax(axis=-1)


def _corners(rules: Rules, criterion: Criterion) -> Integers:
    """Under a target, rules that tie on one measure differ on the other: the better one wins."""
    tied = np.flatnonzero(criterion.best(rules.fpr, rules.sensitivity))
    if criterion.focus == "sensitivity":
        return tied[-1:]
    return tied[:1] if criterion.focus or rules.draws else tied


def _quantile_ends(rules: Rules, criterion: Criterion, level: float) -> tuple[int, int]:
    """A target's cut-off is a quantile: invert the score test of the count beyond it."""
    if criterion.focus == "sensitivity":
        rates, target, n = rules.sensitivity, criterion.target, rules.sample.cases.size
    else:
        rates, target, n = rules.fpr, 1 - criterion.target, rules.sample.controls.size
    reach = critical_value(level) * np.sqrt(target * (1 - target) / n)
    first = np.searchsorted(rates, target - reach, side="left")
    return int(first), int(np.searchsorted(rates, target + reach, side="right"))


def _optimism(
    rules: Rules, criterion: Criterion, corner: int, gained: float, saved: float
) -> tuple[float, float]:
    """The resampled optimism, except for a target's own rate.

    On average the k-th of n values has k / (n + 1) of the population on its side, which
    resampling cannot show when k is near n.
    """
    if criterion.focus == "sensitivity":
        gained = float(rules.sensitivity[corner]) / (rules.sample.cases.size + 1)
    elif criterion.focus == "specificity":
        saved = float(1 - rules.fpr[corner]) / (rules.sample.controls.size + 1)
    return gained, saved


def _contenders(rules: Rules, corners: Integers, criteria: Iterable[Criterion]) -> Integers:
    """The ends of the curve, and those of `corners` that a replicate could choose.

    A resampled rate strays by more than `_REACH` / sqrt(n) anywhere in under one replicate in
    10,000 (Dvoretzky, Kiefer and Wolfowitz). In a large sample that rules out most corners.
    """
    fpr, sensitivity = rules.fpr[corners], rules.sensitivity[corners]
    false, true = (_REACH / np.sqrt(group.size) for group in rules.sample.groups)
    could_win = np.zeros(corners.size, bool)
    for each in criteria:
        at_worst = each.score(np.minimum(fpr + false, 1), np.maximum(sensitivity - true, 0))
        at_best = each.score(np.maximum(fpr - false, 0), np.minimum(sensitivity + true, 1))
        could_win |= at_best >= at_worst[1:].max()
    could_win[[0, -1]] = True
    return corners[could_win]


def optima(
    rules: Rules,
    criteria: Mapping[str, Criterion],
    level: float,
    replicates: int,
    seed: int,
    progress: Progress,
    bayesian: bool = False,
) -> dict[str, Optimum]:
    """Each replicate chooses afresh, and its choice is then judged on the original sample."""
    found = {name: Optimum(_corners(rules, each)) for name, each in criteria.items()}
    if replicates or rules.draws:
        own_corners = [each.corners[0] for each in found.values()]
        kept = rules.spread(MOST_RESAMPLED, own_corners)
        if not rules.draws:
            kept = _contenders(rules, kept, criteria.values())
            if min(group.size for group in rules.sample.groups) >= _LARGE_GROUP:
                stride = -(-kept.size // _MOST_IN_LARGE_GROUPS)
                kept = np.union1d(kept[::stride], [*own_corners, kept[-1]])

        def choose(curves: Curves) -> Floats:
            columns, rows = [], np.arange(len(curves.fpr))
            for criterion in criteria.values():
                first, last = _first_and_last(criterion.best(curves.fpr, curves.sensitivity))
                # As in the sample, a rule's cut-off is the value of one of its cases.
                reached = curves.sensitivity[rows, last if criterion.focus else first]
                own = (curves.sensitivity >= reached[:, None]).argmax(axis=1)
                gained = curves.sensitivity[rows, own] - rules.sensitivity[kept[own]]
                saved = rules.fpr[kept[own]] - curves.fpr[rows, own]
                columns.append(np.column_stack([kept[first], kept[last], gained, saved]))
            return np.stack(columns, axis=1)

        chosen = rules.replicate(kept, choose, replicates, seed, progress, bayesian)
        doubted = [
            name
            for name, each in criteria.items()
            if bayesian and not each.focus and _needs_resamples(rules, found[name].corners[0])
        ]
        resampled = rules.replicate(kept, choose, replicates, seed, progress) if doubted else chosen
        for index, (name, criterion) in enumerate(criteria.items()):
            drawn, _, gained, saved = chosen[:, index].T
            first, last, *_ = (resampled if name in doubted else chosen)[:, index].T
            # Any cut-off short of the next value gives the same rule, so the interval reaches it.
            ends = (
                int(np.quantile(first, (1 - level) / 2, method="lower")),
                int(np.quantile(last, (1 + level) / 2, method="higher")) + 1,
            )
            corners, means = found[name].corners, (float(gained.mean()), float(saved.mean()))
            optimism = None if rules.draws else _optimism(rules, criterion, corners[0], *means)
            found[name] = Optimum(
                corners, ends, optimism, replicated=drawn.astype(int), stood_in=name in doubted
            )
    for name, criterion in criteria.items():
        optimum = found[name]
        counted = bool(criterion.focus) and not rules.draws
        if span := _quantile_ends(rules, criterion, level) if counted else optimum.ends:
            ends = min(span[0], optimum.corners[0]), max(span[1], optimum.corners[-1])
            found[name] = replace(optimum, ends=ends, counted=counted)
    return found
