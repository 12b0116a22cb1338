"""The manuscript paragraphs of `compare`."""

from collections.abc import Mapping
from typing import Any

from rocdesk.analyses.compare.differences import Outcome, adjusted, non_inferior
from rocdesk.analyses.compare.options import Options
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph, sentence, stated
from rocdesk.analyses.shared.sentences import empirical
from rocdesk.data.text.lists import series
from rocdesk.models.core.spans import Span
from rocdesk.results import formats, vocabulary

_MOST_PAIRS = 6
_RESAMPLING = {"bootstrap": "bootstrap", "bayesian-bootstrap": "Bayesian bootstrap"}
_ADJUSTMENTS = {
    "holm": "by Holm's method (Holm, 1979)",
    "bonferroni": "by Bonferroni's method",
    "fdr": "to control the false discovery rate (Benjamini and Hochberg, 1995)",
}


def _differences(outcome: Outcome, options: Options) -> str:
    if all(each.lower is None for each in outcome.tests["main"].values()):
        return "No difference showed any sampling variation, so none has an interval."
    if options.alternative == "different":
        return "Tests of differences were two-sided."
    relation = "larger" if options.alternative == "better" else "smaller"
    return (
        "Tests of differences were one-sided, for the alternative that the first area of a pair is "
        f"{relation}; intervals were two-sided."
    )


def _multiplicity(outcome: Outcome, options: Options) -> str:
    if len(outcome.areas) == 2:
        return ""
    overall = outcome.overall_test(options.classical)
    return paragraph(
        overall and f"The equality of all areas was tested by {_overall_name(overall)}.",
        "No adjustment was made for multiple comparisons."
        if options.adjust == "none"
        else f"The p values of pairs were adjusted {_ADJUSTMENTS[options.adjust]}; the intervals "
        "were not.",
    )


def _non_inferiority(options: Options, first: str) -> str:
    return paragraph(
        f"Non-inferiority of {first} was tested with a margin of {options.margin:g} in the "
        f"{'raw partial ' if options.span else ''}AUC, at the one-sided "
        f"{formats.percent(round((1 - options.level) / 2, 9))} level.",
    )


def methods(outcome: Outcome, options: Options) -> str:
    panel, span, count = outcome.found.panel, options.span, f"{options.replicates:,}"
    return paragraph(
        writeup.panel_design(panel, options.subject),
        empirical.ESTIMATED,
        span and empirical.partial_area(span),
        f"Areas were compared between the independent groups of {vocabulary.label(panel.group)}."
        if panel.group
        else "Areas were compared in the same subjects.",
        _differences(outcome, options),
        _multiplicity(outcome, options),
        "bootstrap" in options.resampling
        and f"Percentile intervals for differences were also computed, from {count} stratified "
        "bootstrap resamples of subjects (Efron, 1979).",
        "bayesian-bootstrap" in options.resampling
        and f"Equal-tailed credible intervals for differences came from {count} draws of the "
        "Bayesian bootstrap (Rubin, 1981).",
        options.margin and _non_inferiority(options, panel.series[0].label),
    )


def _areas(outcome: Outcome, span: Span | None) -> str:
    """More than two are given from the best to the worst."""
    panel = outcome.found.panel
    by_name = {each.name: each for each in panel.series}
    names = outcome.ranking if len(by_name) > 2 else list(by_name)
    texts = [
        f"{text} for {each.label}"
        + (
            f" ({writeup.group_sizes(each.sample.cases.size, each.sample.controls.size)})"
            if not panel.paired
            else ""
        )
        for text, each in zip(
            writeup.in_turn(outcome.areas[x] for x in names),
            map(by_name.__getitem__, names),
            strict=True,
        )
    ]
    marker = f" of {panel.series[0].sample.marker_label}" if not panel.paired else ""
    noun = f"raw partial AUC{marker} over {writeup.span_text(span)}" if span else f"AUC{marker}"
    by = f", by {vocabulary.label(panel.group)}," if panel.group else ""
    return f"The {noun}{by} was {series(texts)}."


def _overall_name(test: Mapping[str, Any]) -> str:
    if "f" in test:
        return "Hotelling's F"
    return (
        "DeLong's χ²" if "chi_squared" in test else "the smallest Bonferroni-adjusted p of a pair"
    )


def overall_statistic(test: Mapping[str, Any]) -> str:
    """Such as "Hotelling's F = 6.20 on 2 and 97.0 df"."""
    name = _overall_name(test)
    if "f" in test:
        return f"{name} = {test['f']:.2f} on {test['df']} and {test['denominator_df']:,.1f} df"
    return f"{name} = {test['chi_squared']:.2f} on {test['df']} df" if "df" in test else name


def _overall(test: Mapping[str, Any]) -> str:
    p = formats.p_clause(test["p_value"])
    return f"The test that all areas are equal gave {p} ({overall_statistic(test)})."


def _difference(outcome: Outcome, pair: str) -> str:
    return "the difference ({} minus {})".format(*outcome.member_labels(pair))


def _shown(outcome: Outcome, most: int) -> list[str]:
    """All pairs or, of more than `most`, that of the two best curves."""
    if len(outcome.pairs) <= most:
        return list(outcome.pairs)
    return [pair for pair in outcome.pairs if {*outcome.members(pair)} == {*outcome.ranking[:2]}]


def _pairs(outcome: Outcome, options: Options) -> str:
    """Intervals go with unadjusted p values; the adjusted ones have a sentence of their own."""
    rows, shown = outcome.tests["main"], _shown(outcome, _MOST_PAIRS)
    p_values, alpha = adjusted(rows, options), round(1 - options.level, 9)
    is_adjusted = len(rows) > 1 and options.adjust != "none"
    test = "" if options.alternative == "different" else "in a one-sided test"
    values = {name: stated(rows[name], test=test, named=name == shown[0]) for name in shown}
    if len(shown) == 1:
        differences = f"{_difference(outcome, shown[0])} was {values[shown[0]]}"
    else:
        differences = "the difference was " + series(
            "{} for {} minus {}".format(values[name], *outcome.member_labels(name))
            for name in shown
        )
    texts = [sentence(f"without adjustment, {differences}" if is_adjusted else differences)]
    tested = [name for name in shown if rows[name].p_value is not None]
    if is_adjusted and tested:
        clauses = (
            "{} for {} against {}".format(
                formats.p_clause(p_values[name]), *outcome.member_labels(name)
            )
            for name in tested
        )
        texts.append(f"After adjustment for multiple comparisons, {series(clauses)}.")
    if len(shown) < len(rows):
        texts.append(
            f"Of all {len(rows)} pairs, {sum(p < alpha for p in p_values.values())} had "
            f"{'an adjusted' if is_adjusted else 'a'} p below {alpha:g}."
        )
    return paragraph(*texts)


def _resampled(outcome: Outcome, options: Options) -> str:
    texts = []
    for method in options.resampling:
        for name in _shown(outcome, 1):
            if (each := outcome.tests[method][name]).lower is None:
                continue
            text = f"By the {_RESAMPLING[method]}, "
            text += f"{_difference(outcome, name)} was {stated(each)}"
            if each.probability_positive is not None:
                chance = formats.chance(each.probability_positive, options.replicates)
                text += f", with a posterior probability of {chance} of being positive"
            texts.append(f"{text}.")
    return paragraph(*texts)


def _margin(outcome: Outcome, options: Options) -> str:
    rows = outcome.tests["margin"]
    shown = non_inferior(rows, options)
    is_adjusted = len(rows) > 1 and options.adjust != "none"
    texts = []
    for name, each in rows.items():
        claim = "Non-inferiority of {} to {}".format(*outcome.member_labels(name))
        if each.p_value is None:
            texts.append(f"{claim} could not be tested.")
            continue
        claim += " was shown" if name in shown else " was not shown"
        difference = stated(each, test="against the margin")
        if is_adjusted:
            texts.append(f"{claim} after adjustment. Unadjusted, the difference was {difference}.")
        else:
            texts.append(f"{claim}, with a difference of {difference}.")
    return paragraph(*texts)


def findings(outcome: Outcome, options: Options) -> str:
    overall = outcome.overall_test(options.classical)
    return paragraph(
        writeup.included(outcome.found.panel.n),
        _areas(outcome, options.span),
        writeup.inseparable(
            overall and _overall(overall),
            _pairs(outcome, options),
            _resampled(outcome, options),
            options.margin and _margin(outcome, options),
        ),
    )
