"""The sentences of `accuracy`."""

from collections.abc import Mapping, Sequence

from rocdesk.analyses.accuracy.overview.findings import CORRECTED, Finding, Subgroups
from rocdesk.analyses.accuracy.overview.options import Options, Study
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared import validation
from rocdesk.analyses.shared.cautions import FEW_OUT_OF_ORDER
from rocdesk.analyses.shared.rules import optimal, sentences, source
from rocdesk.analyses.shared.rules.tables import RATES, rate_text
from rocdesk.analyses.shared.sentences import empirical
from rocdesk.data.text.lists import series
from rocdesk.results import formats, vocabulary

# The rules of more markers than this are left to the table.
_MOST_TOLD = 4


def criterion(options: Options) -> str:
    return optimal.criterion_phrases(options)[options.criterion_key]


def _best_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: -(each.estimates["auc"].estimate or 0))


def _rule(found: Finding) -> str:
    """A clause, such as "S100B ≥ 0.22 had sensitivity 0.634 (0.481 to 0.764) and specificity …"."""
    if found.estimates["cutoff"].estimate is None or found.condition in ("always", "never"):
        return f"no cut-off of {found.label} was of use"
    sensitivity, specificity = (rate_text(found.estimates[name]) for name in RATES)
    return (
        f"{found.label} {found.condition} had a sensitivity of {sensitivity} and a specificity of "
        f"{specificity}"
    )


def named(findings: Sequence[Finding]) -> str:
    is_few = len(findings) <= _MOST_TOLD
    return series(each.label for each in findings) if is_few else f"{len(findings)} markers"


def summary(findings: Sequence[Finding]) -> str:
    best, *others = _best_first(findings)
    if not others:
        kind = "fixed" if best.is_fixed else "best"
        return f"At the {kind} cut-off, {_rule(best)}."
    areas = (
        f"{formats.proportion(x.estimates['auc'].estimate or 0)} for {x.label}"
        for x in (best, *others)
    )
    return (
        f"From the best to the worst, the AUC is {series(areas)}. This is no test of whether "
        f"they differ."
    )


def _curves(findings: Sequence[Finding], options: Options) -> str:
    if options.method == "empirical":
        return empirical.ESTIMATED
    if options.bayesian_weights:
        return paragraph(
            f"The {writeup.AUC} was estimated by the Bayesian bootstrap (Rubin, 1981; Gu et al., "
            "2008), as a posterior mean with its equal-tailed credible interval.",
            any(each.estimates["auc"].interval == "confidence" for each in findings)
            and FEW_OUT_OF_ORDER,
        )
    # Each marker's model has its own scale and length of run.
    models = {each.label: source.methods(each.rules) for each in findings}
    return paragraph(
        writeup.merged(models),
        "Estimates are posterior means (medians for ratios) with equal-tailed "
        f"{formats.percent(options.level)} credible intervals.",
    )


def _cutoffs(findings: Sequence[Finding], options: Options) -> str:
    fixed = [each.label for each in findings if each.is_fixed]
    chosen = [each for each in findings if not each.is_fixed]
    beyond = "beyond" if options.is_strict else "at or beyond"
    draws = (
        "Bayesian bootstrap draws" if options.bayesian_weights else "stratified bootstrap samples"
    )
    return paragraph(
        f"A result {beyond} the cut-off was positive.",
        fixed and f"The cut-off of {series(fixed)} was pre-specified.",
        chosen
        and f"{'Other cut-offs' if fixed else 'Cut-offs'} were exploratory, chosen from these data "
        f"for {criterion(options)}.",
        chosen
        and options.replicates
        and not chosen[0].rules.draws
        and f"Choosing them again in {options.replicates:,} {draws} showed their uncertainty and "
        "the optimism of their rates (Efron, 1983).",
        any(each.stood_in for each in chosen) and sentences.STOOD_IN,
    )


def methods(study: Study, findings: Sequence[Finding], options: Options) -> str:
    markers = study.markers
    return paragraph(
        writeup.coding(markers.status),
        writeup.directions(markers.signs),
        writeup.missing(study.n["excluded"])
        if markers.are_complete
        else "Each marker was analysed in all the subjects who had it and a known status.",
        _curves(findings, options),
        findings[0].empirical_fit and "The empirical curve and its AUC were given for comparison.",
        _cutoffs(findings, options),
        validation.methods(study.sets, "The cut-offs were"),
        sentences.predictive_values(options.predictive, bool(findings[0].rules.draws)),
        options.group
        and f"Empirical AUCs were compared between the subgroups of "
        f"{vocabulary.label(options.group)} "
        "with DeLong's variance (DeLong et al., 1988), without adjustment for multiple tests.",
    )


def _subgroups(findings: Sequence[Finding], found: Mapping[str, Subgroups], group: str) -> str:
    tests = ((each.label, found[each.sample.marker].test.p_value) for each in findings)
    clauses = [f"{formats.p_clause(p)} for {label}" for label, p in tests if p is not None]
    if not clauses:
        return ""
    return f"The test of a difference in AUC by {vocabulary.label(group)} gave {series(clauses)}."


def _corrected(findings: Sequence[Finding]) -> str:
    clauses = [
        "{} and {} for {}".format(*(rate_text(x.estimates[name]) for name in CORRECTED), x.label)
        for x in findings
        if CORRECTED[0] in x.estimates
    ]
    opening = "Corrected for optimism, the sensitivity and specificity were"
    return f"{opening} {'; '.join(clauses)}." if clauses else ""


def results(
    study: Study, findings: Sequence[Finding], subgroups: Mapping[str, Subgroups], options: Options
) -> str:
    ranked = _best_first(findings)
    areas = writeup.in_turn(each.estimates["auc"] for each in ranked)
    named = (f"{text} for {each.label}" for text, each in zip(areas, ranked, strict=True))
    told = ranked if len(ranked) <= _MOST_TOLD else ranked[:1]
    at = "the cut-off" if len(told) == 1 else "their cut-offs"
    return paragraph(
        validation.included(study.sets),
        f"{'In the derivation set, the' if study.sets.validation else 'The'} AUC was "
        f"{series(named)}.",
        f"At {at}, {'; '.join(map(_rule, told))}.",
        _corrected(told),
        options.group and _subgroups(findings, subgroups, options.group),
        writeup.merged({each.label: source.findings(each.rules) for each in findings}),
    )
