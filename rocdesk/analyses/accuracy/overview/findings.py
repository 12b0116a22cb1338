"""What `accuracy` finds for one marker: its curve, its rule, and both in its subgroups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.accuracy.overview.options import Options
from rocdesk.analyses.shared.pooled.methods import DEFAULT_FITS
from rocdesk.analyses.shared.pooled.result import for_display
from rocdesk.analyses.shared.rules import optimal, source, tables, wording
from rocdesk.data.samples.panel import Panel, Series
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curves import Fit
from rocdesk.models.core.spans import Span
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.intervals.proportions import Counted
from rocdesk.models.ranks import comparison, empirical
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Crosstab, Estimate, Note
from rocdesk.task import Progress

CORRECTED = [f"{name}_corrected" for name in tables.RATES]


@dataclass(frozen=True)
class Finding:
    """`estimates` has "auc", "cutoff" and the rule's measures. `condition` is such as "≥ 0.22".

    `threshold` is the value at or beyond which a subject is positive, however the rule is worded.
    `named` is the value in those words, unless they name none or a category.
    """

    rules: Rules
    fit: Fit
    estimates: Mapping[str, Estimate]
    condition: str
    threshold: float
    is_fixed: bool
    stood_in: bool
    warnings: list[Note]
    empirical_fit: Fit | None
    named: float | None

    @property
    def sample(self) -> TwoGroups:
        return self.rules.sample

    @property
    def label(self) -> str:
        return vocabulary.label(self.sample.marker)

    @property
    def crosstab(self) -> Crosstab:
        rule = f"{self.label} {self.condition}"
        return Crosstab(rule, *tables.counts_at(self.sample, self.threshold))


@dataclass(frozen=True)
class Subgroups:
    """The groups, and by name the "auc" and rates of each. `test` is of equal empirical areas."""

    series: Sequence[Series]
    estimates: Mapping[str, Mapping[str, Estimate]]
    test: Estimate


def fitted(sample: TwoGroups, fit: Fit | None, options: Options, progress: Progress) -> Fit:
    fit = fit or DEFAULT_FITS[options.method](sample, options.level, options.seed, progress)
    curve = fit.segments if isinstance(fit, empirical.EmpiricalFit) else empirical.segments(sample)
    return for_display(fit, sample, curve, options)


def _condition(
    sample: TwoGroups, cutoff: float, looser: float, is_strict: bool
) -> tuple[str, float | None]:
    """The rule's words, and the number in them."""
    # “Beyond a category” names the last one that is negative.
    side = -sample.sign if is_strict else sample.sign
    level = wording.level_name(sample.levels, side, cutoff)
    text = level or formats.cutoff(cutoff, looser)
    value = wording.value_text(sample.marker, sample.levels, text)
    return f"{wording.relation(sample.sign, is_strict)} {value}", None if level else float(text)


def _optimal_condition(
    rules: Rules, corner: int, is_strict: bool
) -> tuple[tuple[str, float | None], float]:
    """As `_condition`, and the cut-off before it was rounded.

    With >, an observed rule names the nearest value that is negative, as MedCalc does. A model's
    rule stays where it is, unless that is a subject's own value.
    """
    sample, cutoff = rules.sample, float(rules.cutoffs[corner])
    if not is_strict:
        return _condition(sample, cutoff, wording.looser_of(rules, corner), False), cutoff
    if rules.draws and not any(cutoff in group for group in sample.groups):
        # Rounding stops short of the next subject, so > and ≥ class everybody alike.
        return _condition(sample, cutoff, wording.looser_of(rules, corner), True), cutoff
    last_negative = wording.looser_value(sample, cutoff)
    return _condition(sample, last_negative, cutoff, True), last_negative


def finding(
    sample: TwoGroups, fixed: float | None, options: Options, progress: Progress
) -> Finding:
    wanted = [] if fixed is None else [fixed]
    if options.is_strict:
        wanted = [float(np.nextafter(each, sample.sign * np.inf)) for each in wanted]
    rules, warnings = source.rules_of(sample, options, progress, wanted)
    rules, stood_in = replace(rules, classical=options.classical), False
    if fixed is not None:
        threshold, corner = wanted[0], rules.corners_at(np.array(wanted)).item()
        condition, named = _condition(sample, fixed, fixed, options.is_strict)
        cutoff = Estimate("Cut-off", fixed, level=options.level, limits_text="fixed in advance")
        estimates = tables.estimates_of(rules, corner, options.predictive, options.level)
    else:
        optimum = optimal.find_optima(rules, options, progress)[options.criterion_key]
        corner, stood_in = int(optimum.corners[0]), optimum.stood_in
        estimates = optimal.optimum_estimates(rules, corner, optimum, options)
        cutoff = estimates.pop("cutoff")
        if rules.is_blind(corner):
            threshold = sample.sign * (np.inf if corner == 0 else -np.inf)
            condition, named = "never" if corner == 0 else "always", None
            warnings.append(Note(f"No useful cut-off meets the criterion: {condition} positive."))
        else:
            threshold = float(rules.cutoffs[corner])
            (condition, named), value = _optimal_condition(rules, corner, options.is_strict)
            cutoff = _named_by(cutoff, value, sample)
        if (count := optimum.corners.size) > 1:
            warnings.append(
                Note(f"{count:,} cut-offs are equally good; the most specific is given.")
            )
    rule = f"Positive if {vocabulary.label(sample.marker)} {condition}"
    cutoff = replace(cutoff, text=rule) if np.isfinite(threshold) else cutoff
    fit = fitted(sample, rules.fit, options, progress)
    found = {"auc": fit.auc, "cutoff": cutoff, **estimates}
    plain = None
    if options.overlay and options.method != "empirical":
        plain = fitted(sample, empirical.fit(sample, options.level), options, progress)
        found["empirical_auc"] = replace(plain.auc, label="Empirical AUC", p_value=None)
    is_fixed = fixed is not None
    return Finding(
        rules, fit, found, condition, threshold, is_fixed, stood_in, warnings, plain, named
    )


def _named_by(cutoff: Estimate, value: float, sample: TwoGroups) -> Estimate:
    """With the value that the rule's words name, to which the interval then reaches."""
    if value == cutoff.estimate:
        return cutoff
    lower = None if cutoff.lower is None else min(cutoff.lower, value)
    upper = None if cutoff.upper is None else max(cutoff.upper, value)
    moved = replace(cutoff, estimate=value, lower=lower, upper=upper)
    if not cutoff.limits_text:
        return moved
    text = f"{formats.interval_name(cutoff)} {tables.cutoff_limits_text(sample, moved)}"
    return replace(moved, limits_text=text)


def _equality_p(panel: Panel, options: Options, progress: Progress) -> float | None:
    """As `compare` tests it."""
    found = comparison.compare(panel, Span(), progress)
    if len(panel.series) > 2:
        test = found.overall()
        if test is None:
            return None
        return test.plain_p_value if options.classical else test.p_value
    contrast = found.plain_difference(0, 1) if options.classical else found.difference(0, 1)
    return contrast.p_value() if contrast.error >= comparison.NO_ERROR else None


def subgroups(panel: Panel, whole: Finding, options: Options, progress: Progress) -> Subgroups:
    """The rates are counted at the whole sample's cut-off."""
    counted, estimates = Counted(options.level, options.classical), {}
    for name, sample in ((each.name, each.sample) for each in panel.series):
        rates = tables.counted_estimates(*tables.counts_at(sample, whole.threshold), None, counted)
        auc = replace(fitted(sample, None, options, progress).auc, p_value=None)
        estimates[name] = {"auc": auc} | {each: rates[each] for each in tables.RATES}
    label = f"Test that the AUC of {whole.label} is the same in each subgroup"
    test = Estimate(label, None, level=options.level, p_value=_equality_p(panel, options, progress))
    return Subgroups(panel.series, estimates, test)
