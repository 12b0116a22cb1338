"""The summary and manuscript paragraphs of `time-dependent`."""

from collections.abc import Mapping, Sequence

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared import follow_up, sampling
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.mixtures import text as mixture_text
from rocdesk.analyses.time_dependent.options import Options
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.data.text.lists import series
from rocdesk.models.survival.mixture import (
    BIN_WIDTH,
    COMPONENTS,
    MIXTURE_WORTH,
    PRIOR,
    SurvivalFit,
    time_prior,
)
from rocdesk.results import vocabulary
from rocdesk.results.formats import proportion
from rocdesk.results.tree import Estimate

Areas = Mapping[float, Estimate]


def summary(sample: FollowUp, time: float, auc: Estimate) -> str:
    return (
        f"The chance that a subject who has had the event by {when(sample, time)} has a "
        f"{'higher' if sample.sign > 0 else 'lower'} {sample.marker_label} than one who has not "
        f"is estimated at {proportion(auc.estimate or 0)}. A useless marker scores 0.5 and a "
        "perfect one 1."
    )


def ranking(sample: FollowUp, time: float, by_marker: Mapping[str, Areas]) -> str:
    first, second, *_ = map(vocabulary.label, by_marker)
    areas = (
        f"{proportion(own[time].estimate or 0)} for {vocabulary.label(name)}"
        for name, own in by_marker.items()
    )
    return (
        f"At {when(sample, time)}, the AUC is {series(areas)}. The difference above is {first} "
        f"less {second}."
    )


def design(markers: Sequence[FollowUp], options: Options) -> str:
    sample = markers[0]
    competing = sample.competing_value
    return paragraph(
        follow_up.outcome(sample),
        *(
            f"{'Higher' if each.sign > 0 else 'Lower'} values of {each.marker_label} were taken "
            "to indicate an earlier event."
            for each in markers
        ),
        writeup.missing(sample.excluded),
        "Cumulative/dynamic ROC curves and the areas under them (AUC) were estimated (Heagerty et "
        "al., 2000): at each time, cases were the subjects who had had the event by then, and "
        "controls all others"
        + (f", including those with the competing event “{competing}”" if competing else "")
        + ".",
        not options.at
        and "The times reported were round values near the quartiles of the event times.",
    )


def weighting(markers: Sequence[FollowUp], strata: Sequence[int], classical: bool) -> str:
    count = f"{'up to ' if min(strata) < max(strata) else ''}{max(strata)}"
    of = markers[0].marker_label if len(markers) == 1 else "each marker"
    return paragraph(
        follow_up.weighting(of, count if max(strata) > 1 else ""),
        classical
        and "Confidence intervals and tests are Wald's, from influence functions that allow for "
        "estimating the weights.",
    )


def mixture(fit: SurvivalFit, options: Options) -> str:
    time = time_prior(PRIOR)
    mean, spread = PRIOR.s_m * time.structure.mean_scales, PRIOR.psi * time.structure.spread_scales
    return paragraph(
        "Standardised log time was modelled as a dependent Dirichlet process mixture of normal "
        f"linear regressions on the marker's normal score, grouped in steps of {BIN_WIDTH:g} "
        "(after De Iorio et al., 2009). Each component also had a normal distribution of that "
        "score, so that the mixture's weights depended on the marker. Censored times were imputed, "
        "assuming censoring independent of the outcome given the marker.",
        fit.clock.ends.size and "Tied event times were treated as interval-censored.",
        "In each draw, the curves came from the subjects' observed and imputed times with "
        f"Dirichlet weights (Rubin, 1981), and {MIXTURE_WORTH} subjects' worth of the mixture "
        "added to the cases and to the controls.",
        f"The priors were: component means of the score Normal(m, S) with m ~ Normal(0, "
        f"{PRIOR.s_m:g}) and S ~ inverse-Wishart({PRIOR.nu:g}, {PRIOR.psi:g}); intercepts and "
        f"slopes likewise, with variances {mean[0]:g} and {mean[1]:g} for m and S ~ "
        f"inverse-Wishart({time.prior.nu:g}, diag({spread[0]:g}, {spread[1]:g})); for the score "
        f"and the time separately, {mixture_text.precision_priors(PRIOR)}.",
        mixture_text.PARAMETERS,
        f"This form of the model, and its priors, are {OWN}.",
        sampling.methods(
            fit.run,
            options,
            f"a blocked Gibbs sampler with {COMPONENTS} components (Ishwaran and James, 2001)",
        ),
        writeup.credible(options.level),
    )


def findings(sample: FollowUp, by_marker: Mapping[str, Areas]) -> str:
    def stated(areas: Areas) -> str:
        texts = zip(areas, writeup.in_turn(areas.values()), strict=True)
        return series(f"{text} at {when(sample, time)}" for time, text in texts)

    times = next(iter(by_marker.values()))
    events, at_risk = (series(f"{sample.counts_at(t)[i]:,}" for t in times) for i in (1, 3))
    return paragraph(
        follow_up.included(sample),
        *(f"The AUC of {vocabulary.label(name)} was {stated(x)}." for name, x in by_marker.items()),
        f"By then, {events} subjects had had the event, and {at_risk} remained at risk.",
    )
