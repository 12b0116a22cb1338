"""The manuscript paragraphs of `decision-curve`."""

from collections.abc import Mapping, Sequence

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared import follow_up
from rocdesk.analyses.shared.rules import sentences, source
from rocdesk.analyses.usefulness.decision_curve.benefits import Benefits
from rocdesk.analyses.usefulness.decision_curve.options import Options
from rocdesk.data.samples.follow_up import FollowUps
from rocdesk.data.samples.panel import Panel
from rocdesk.data.text.lists import series
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.results import formats
from rocdesk.results.tree import Estimate
from rocdesk.results.vocabulary import label

SUMMARY = (
    "Net benefit is the share of subjects rightly treated, less the share needlessly treated, "
    "weighted by the odds of the threshold. The test helps where its curve lies above both "
    "“Treat all” and “Treat none”."
)


def source_note(options: Options) -> str:
    if options.risk == "given":
        return "The marker is taken as the predicted risk, unchanged."
    return (
        "Risks come from a logistic regression on the normal scores of the marker's ranks in "
        "these same data. The intervals take its rules as fixed, so the benefit is a little "
        "optimistic."
    )


def _risks(options: Options) -> str:
    if options.risk == "given":
        return "The marker was used unchanged as the predicted risk."
    how = ", with its intercept moved to that prevalence" if options.prevalence else ""
    if options.time:
        how = ", with inverse probability of censoring weights (Uno et al., 2007)"
    return (
        f"Risks came from a logistic regression on the normal scores of the marker's ranks{how}. "
        "It was fitted to the same data, without correction for optimism, and the intervals treat "
        "it as fixed."
    )


def methods(sample: Panel | FollowUps, found: Benefits, options: Options) -> str:
    if isinstance(sample, FollowUps):
        first = sample.markers[0]
        design = writeup.paragraph(
            follow_up.outcome(first, options.at),
            *(each.direction for each in sample.markers),
            writeup.missing(first.excluded),
        )
        population = (
            f"The risk among those treated was the {follow_up.estimator(first)} estimate (Vickers "
            "et al., 2008)."
        )
    else:
        design = writeup.panel_design(sample, None)
        population = sentences.prevalence_used(options.prevalence, found.prevalence)
    is_bayesian = options.method != "empirical"
    return writeup.paragraph(
        design,
        "Clinical usefulness was assessed by decision curve analysis (Vickers and Elkin, 2006), "
        "which compares the net benefit of treating by the test with that of treating everyone "
        "and of treating no one.",
        population,
        _risks(options),
        found.rules and source.methods(found.rules),
        options.bayesian_weights
        and f"Accuracy was estimated from {REPLICATES:,} Bayesian bootstrap draws (Rubin, 1981).",
        is_bayesian
        and not options.prevalence
        and "The prevalence was drawn from its beta posterior.",
        is_bayesian and writeup.credible(options.level),
    )


def _at_each(estimates: Sequence[Estimate], thresholds: Sequence[float]) -> str:
    pairs = zip(writeup.in_turn(estimates), map(formats.percent, thresholds), strict=True)
    first, *others = pairs
    return series(
        [
            "{} at a threshold probability of {}".format(*first),
            *("{} at {}".format(*x) for x in others),
        ]
    )


def findings(
    sample: Panel | FollowUps,
    found: Benefits,
    thresholds: Sequence[float],
    benefits: Mapping[str, Sequence[Estimate]],
    differences: Mapping[str, Sequence[Estimate]],
    everyone: Sequence[float],
) -> str:
    """Of several markers, only the first's benefit is told, and then its lead over the others."""
    first = next(iter(benefits))
    return writeup.paragraph(
        follow_up.included(sample.markers[0])
        if isinstance(sample, FollowUps)
        else writeup.included(sample.n),
        f"The net benefit of treating by {label(first)} was "
        f"{_at_each(benefits[first], thresholds)}.",
        f"That of treating everyone was {series(map(formats.proportion, everyone))}"
        f"{', respectively' if len(thresholds) > 1 else ''}.",
        *(
            f"The net benefit of {label(first)} less that of {label(name)} was "
            f"{_at_each(own, thresholds)}."
            for name, own in differences.items()
        ),
        found.rules and source.findings(found.rules),
    )
