"""The manuscript paragraphs of `cutoffs`."""

from collections.abc import Mapping, Sequence

from rocdesk.analyses.cutoffs.given import GivenRule
from rocdesk.analyses.cutoffs.options import Options
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared.rules import sentences, source, tables, wording
from rocdesk.analyses.shared.rules.optimal import criterion_phrases
from rocdesk.analyses.shared.rules.tables import RATES
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.data.text.lists import series
from rocdesk.models.decisions.optima import Optimum
from rocdesk.models.decisions.rules import Rules
from rocdesk.results import formats
from rocdesk.results.tree import Estimate

_NOUNS = {
    "corner": "closest-to-corner",
    "rule_out": "rule-out",
    "rule_in": "rule-in",
    "cost": "least-cost",
}


def _intervals(rules: Rules, options: Options, stood_in: bool) -> str:
    if rules.draws:
        return paragraph(
            "Each cut-off was the best on the posterior mean curve, and its credible interval "
            "covers the best cut-offs of the individual draws. The accuracy of each rule is given "
            "by posterior means (medians for likelihood ratios), with equal-tailed "
            f"{formats.percent(options.level)} credible intervals.",
        )
    if not options.replicates:
        return "No allowance was made for choosing and judging a cut-off on the same data."
    draws = (
        "Bayesian bootstrap draws (Rubin, 1981)"
        if options.bayesian_weights
        else "stratified bootstrap samples (Efron, 1979)"
    )
    return paragraph(
        f"The intervals of cut-offs without a target "
        f"are percentiles of the optimum in {options.replicates:,} {draws}. The same replicates "
        "estimated the optimism of choosing and judging a cut-off on the same data (Efron, 1983).",
        stood_in and sentences.STOOD_IN,
    )


def summary(youden: Mapping[str, Estimate]) -> str:
    sensitivity, specificity = (tables.rate_text(youden[name]) for name in RATES)
    return (
        f"This rule has the highest Youden index, with sensitivity {sensitivity} and "
        f"specificity {specificity}. That index weighs the two equally, which may not suit your "
        "purpose."
    )


def _given(sample: TwoGroups, options: Options) -> str:
    def named(cutoff: float) -> str:
        return wording.cutoff_text(sample.levels, sample.sign, cutoff, cutoff)

    texts, fixed = [], series(map(named, options.cutoff))
    if len(options.cutoff) > 1:
        texts.append(f"The cut-offs {fixed} were pre-specified.")
    elif options.cutoff:
        texts.append(f"The cut-off {fixed} was pre-specified.")
    if options.chosen_cutoff is not None and options.chosen_cutoff not in options.cutoff:
        texts.append(
            f"The cut-off {named(options.chosen_cutoff)} was chosen after seeing the data, which "
            "its intervals do not allow for."
        )
    return paragraph(*texts)


def methods(rules: Rules, options: Options, stood_in: bool) -> str:
    given = _given(rules.sample, options)
    return paragraph(
        writeup.design(rules.sample),
        source.methods(rules),
        "A result at or beyond the cut-off was positive.",
        given,
        f"{'Further' if given else 'The'} cut-offs were exploratory, chosen from these data for "
        f"{series(criterion_phrases(options).values())}.",
        _intervals(rules, options, stood_in),
        sentences.predictive_values(options.predictive, bool(rules.draws)),
    )


def _rule(text: str) -> str:
    return f"“{writeup.in_sentence(text)}”"


def _tagged(estimates: Mapping[str, Estimate], tag: str) -> dict[str, Estimate]:
    suffix = f"[{tag}]"
    return {k.removesuffix(suffix): each for k, each in estimates.items() if k.endswith(suffix)}


def _youden(rules: Rules, optimum: Optimum, found: Mapping[str, Estimate]) -> str:
    cutoff, count = found["cutoff"], optimum.corners.size
    limits = f" ({cutoff.limits_text} for the cut-off)" if cutoff.limits_text else ""
    counts = tables.counts_at(rules.sample, float(rules.cutoffs[optimum.corners[0]]))
    corrected = [found[key] for n in RATES if (key := f"{n}_corrected") in found]
    return paragraph(
        f"The Youden index was highest for the rule {_rule(cutoff.text or '')}{limits}, which in "
        f"this sample gave {sentences.crosstab(*counts)}.",
        count > 1 and f"It was the most specific of {count:,} equally good rules.",
        sentences.accuracy(found, "Its modelled sensitivity" if rules.draws else "Its sensitivity"),
        corrected
        and "The optimism-corrected sensitivity was {}, and specificity {}.".format(
            *map(tables.rate_text, corrected)
        ),
    )


def _other(rules: Rules, name: str, optimum: Optimum, found: Mapping[str, Estimate]) -> str:
    noun = _NOUNS[name]
    if name.startswith("rule") and rules.is_blind(int(optimum.corners[0])):
        return f"No useful cut-off reached the {noun} target."
    sensitivity, specificity = (tables.rate_text(found[each]) for each in RATES)
    return (
        f"The {noun} rule was {_rule(found['cutoff'].text or '')}, with sensitivity {sensitivity} "
        f"and specificity {specificity}."
    )


def findings(
    rules: Rules,
    given: Sequence[GivenRule],
    optima: Mapping[str, Optimum],
    estimates: Mapping[str, Estimate],
) -> str:
    return paragraph(
        writeup.included(rules.sample.n),
        *(rule.findings() for rule in given),
        given and "The following cut-offs are exploratory.",
        _youden(rules, optima["youden"], _tagged(estimates, "youden")),
        *(
            _other(rules, name, optimum, _tagged(estimates, name))
            for name, optimum in optima.items()
            if name != "youden"
        ),
        source.findings(rules),
    )
