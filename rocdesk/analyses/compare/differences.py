"""The differences between the areas of `compare`, by every procedure that was asked for."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.compare.options import Options
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import comparison, resampling
from rocdesk.models.ranks.areas import (
    FEW_IN_RANGE,
    PartialDifference,
    area_estimate,
    subjects_in_range,
)
from rocdesk.models.ranks.comparison import NO_ERROR, Comparison, Contrast
from rocdesk.results.tree import Estimate, Method
from rocdesk.task import Progress

Rows = Mapping[str, Estimate]
Pairs = Mapping[str, tuple[int, int]]
Procedure = Contrast | PartialDifference


@dataclass(frozen=True)
class Outcome:
    """`areas` are by curve. `pairs` has the two indices of each "a − b".

    `tests` has the differences of each procedure, by pair. The procedures are "main", "plain",
    "margin" and those of `Options.resampling`. `overall` has the tests that all areas are equal,
    by their names in the result's details. `draws` are the Bayesian bootstrap's, by pair.
    """

    found: Comparison
    areas: Rows
    pairs: Pairs
    tests: Mapping[str, Rows]
    overall: Mapping[str, Mapping[str, float]]
    draws: Mapping[str, Floats]

    def overall_test(self, classical: bool) -> Mapping[str, float] | None:
        """The one to report, if there is any."""
        return (self.overall.get("overall_delong") if classical else None) or self.overall.get(
            "overall"
        )

    @property
    def ranking(self) -> list[str]:
        """The curves from the largest area to the smallest."""
        return sorted(self.areas, key=lambda name: -(self.areas[name].estimate or 0))

    def members(self, pair: str) -> tuple[str, str]:
        first, second = (self.found.panel.series[index].name for index in self.pairs[pair])
        return first, second

    def member_labels(self, pair: str) -> tuple[str, str]:
        first, second = (self.found.panel.series[index].label for index in self.pairs[pair])
        return first, second

    def label(self, name: str) -> str:
        """What a reader sees for a curve or a pair."""
        if name in self.areas:
            return self.found.panel.labels[name]
        return " − ".join(self.member_labels(name))

    def labelled(self, rows: Rows) -> Rows:
        return {self.label(name): each for name, each in rows.items()}


def _tested(
    contrast: Contrast, options: Options, method: Method, procedure: Procedure | None = None
) -> Estimate:
    """Without a variance there is no interval, and no test unless nothing differs at all."""
    procedure = procedure or contrast
    estimate = Estimate("Difference", contrast.value, level=options.level, method=method)
    if contrast.error < NO_ERROR:
        same = abs(contrast.value) < NO_ERROR
        return replace(estimate, estimate=0.0, p_value=1.0) if same else estimate
    lower, upper = procedure.limits(options.level)
    return replace(
        estimate,
        lower=max(lower, -1.0),
        upper=min(upper, 1.0),
        standard_error=contrast.error,
        p_value=procedure.p_value(options.alternative),
    )


def _method(found: Comparison, classical: bool) -> Method:
    if found.panel.subjects and (classical or found.span.is_whole):
        return "obuchowski-t"
    if classical:
        return "delong"
    if found.span.is_whole:
        return "delong-t"
    return "mover-partial" if subjects_in_range(found) <= FEW_IN_RANGE else "mover"


def _non_inferiority(
    found: Comparison, pair: tuple[int, int], procedure: Procedure, options: Options
) -> Estimate:
    margin, method = options.margin or 0.0, _method(found, options.classical)
    if found.span.is_whole and not options.classical:
        procedure, method = found.against_margin(*pair, margin), "margin-t"
    estimate = _tested(found.difference(*pair), options, method, procedure)
    tested = estimate.lower is not None
    return replace(estimate, p_value=procedure.p_value("better", -margin) if tested else None)


def _resampled(contrast: Contrast, draws: Floats, method: str, options: Options) -> Estimate:
    """Percentile limits, with the test that inverts them or the posterior probability."""
    estimate = _tested(replace(contrast, error=float(draws.std(ddof=1))), options, "percentile")
    lower, upper = resampling.percentile_limits(draws, contrast.value, options.level)
    estimate = replace(estimate, lower=lower, upper=upper)
    if method == "bayesian-bootstrap":
        chance = None if lower is None else float((draws > 0).mean())
        return replace(
            estimate,
            interval="credible",
            method="equal-tailed",
            p_value=None,
            probability_positive=chance,
        )
    if lower is None:
        return replace(estimate, p_value=1.0 if abs(contrast.value) < NO_ERROR else None)
    return replace(estimate, p_value=resampling.percentile_p(draws, options.alternative))


def adjusted(rows: Rows, options: Options) -> dict[str, float]:
    raw = np.array([each.p_value for each in rows.values()], float)
    return dict(zip(rows, comparison.adjusted(raw, options.adjust).tolist(), strict=True))


def non_inferior(rows: Rows, options: Options) -> list[str]:
    return [name for name, p in adjusted(rows, options).items() if p < (1 - options.level) / 2]


def _overall(found: Comparison, two_sided: Rows) -> dict[str, dict[str, float]]:
    """Empty where there can be no test."""
    if not found.span.is_whole:
        tests = np.array([each.p_value for each in two_sided.values()], float)
        if np.isnan(tests).any():
            return {}
        return {"overall": {"p_value": float(comparison.adjusted(tests, "bonferroni").min())}}
    if not (test := found.overall()):
        return {}
    own = {"f": test.f, "df": test.rank, "denominator_df": test.denominator_freedom}
    plain = {"chi_squared": test.chi_squared, "df": test.rank}
    return {
        "overall": own | {"p_value": test.p_value},
        "overall_delong": plain | {"p_value": test.plain_p_value},
    }


def compared(panel: Panel, options: Options, progress: Progress) -> Outcome:
    level, span = options.level, options.span or Span()
    found = comparison.compare(panel, span, progress)
    names = [each.name for each in panel.series]
    areas = {
        name: replace(options.area(area_estimate(found, i, level), span.width), p_value=None)
        for i, name in enumerate(names)
    }
    pairs = {
        f"{names[i]} − {names[j]}": (i, j) for i, j in itertools.combinations(range(len(names)), 2)
    }
    contrasts = {name: found.difference(*pair) for name, pair in pairs.items()}
    plain = {name: found.plain_difference(*pair) for name, pair in pairs.items()}
    procedures: dict[str, Procedure] = {
        name: contrasts[name] if span.is_whole else PartialDifference(found, pair, level, progress)
        for name, pair in pairs.items()
    }

    if options.classical:
        procedures = dict(plain)
    method = _method(found, options.classical)

    def main(options: Options) -> Rows:
        return {name: _tested(contrasts[name], options, method, procedures[name]) for name in pairs}

    tests = {
        "main": main(options),
        "plain": {
            name: _tested(plain[name], options, _method(found, classical=True)) for name in pairs
        },
    }
    overall = {}
    posterior: dict[str, Floats] = {}
    if len(names) > 2:
        two_sided = replace(options, alternative="different")
        overall = _overall(found, tests["main"] if options == two_sided else main(two_sided))
    for kind in options.resampling:
        bayesian = kind == "bayesian-bootstrap"
        each = found.replicates(options.replicates, options.seed, progress, bayesian)
        draws = {name: each[:, i] - each[:, j] for name, (i, j) in pairs.items()}
        tests[kind] = {n: _resampled(plain[n], draws[n], kind, options) for n in pairs}
        posterior = draws if bayesian else posterior
    if options.margin:
        tests["margin"] = {
            name: _non_inferiority(found, pair, procedures[name], options)
            for name, pair in pairs.items()
            if pair[0] == 0
        }
    return Outcome(found, areas, pairs, tests, overall, posterior)
