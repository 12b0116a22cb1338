"""Warnings of the `time-dependent` analysis."""

from collections.abc import Sequence

from rocdesk.analyses.shared import cautions, follow_up, sampling
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.time_dependent.options import FEW, Options
from rocdesk.analyses.time_dependent.text import Areas
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.models.survival.censoring_weights import CensoringWeights
from rocdesk.models.survival.mixture import SurvivalFit
from rocdesk.results.formats import counted
from rocdesk.results.tree import Note, Suggestion


def direction_warning(sample: FollowUp, areas: Areas, options: Options) -> list[Note]:
    if any((each.estimate or 0) >= 0.5 for each in areas.values()):
        return []
    other = cautions.other_direction(sample.sign)
    text = (
        f"The AUC is below 0.5: subjects with the event tend to have {other} values of "
        f"{sample.marker_label}. If that is known to be so, change the direction."
    )
    changes: dict[str, object] = {"direction": other}
    offer = f"{other.capitalize()} is worse"
    if len(options.marker) > 1 or options.opposite:
        changes = {"opposite": sorted({*options.opposite} ^ {sample.marker})}
        offer = f"{other.capitalize()} {sample.marker_label} is worse"
    return [Note(text, Suggestion(offer, changes))]


def few_warnings(sample: FollowUp, times: Sequence[float]) -> list[Note]:
    notes = []
    for time in times:
        _, events, _, at_risk = sample.counts_at(time)
        if min(events, at_risk) < FEW:
            text = (
                f"At {when(sample, time)}, there are only {counted(events, 'event')} so far"
                if events < FEW
                else f"After {when(sample, time)}, only {at_risk} subjects are still followed"
            )
            notes.append(Note(f"{text}. The AUC there rests on these few."))
    return notes


def weights_warnings(
    sample: FollowUp,
    weights: CensoringWeights,
    dependence: float,
    times: Sequence[float],
    is_alone: bool,
) -> list[Note]:
    if len(weights.strata) == 1 and dependence < follow_up.DEPENDENCE_P:
        text = f"{follow_up.dependence(sample, dependence)}, which biases pooled weights."
        return [Note(text, Suggestion("Weight by strata", {"censoring": "stratified"}))]
    end = weights.exhausted_at()
    if not (late := [time for time in times if time > end]):
        return []
    text = f"{follow_up.exhausted(sample, end)} The AUC at {when(sample, *late)} may be biased."
    fix = Suggestion("Use the survival mixture", {"model": "ddp"})
    return [Note(text, fix if is_alone and not sample.competing_value else None)]


def convergence_warning(fit: SurvivalFit, options: Options) -> list[Note]:
    if fit.run.converged or options.draws:
        return sampling.convergence_warning(fit.run, options)
    fix = Suggestion("Use censoring weights", {"model": "ipcw"})
    return [Note(f"{sampling.verdict(fit.run)} Try more draws, or times with more events.", fix)]


def misfit_warning(sample: FollowUp, modelled: Areas, weighted: Areas) -> list[Note]:
    apart = [
        time
        for time, each in weighted.items()
        if not (each.lower or 0) - 0.01
        <= (modelled[time].estimate or 0)
        <= (each.upper or 1) + 0.01
    ]
    if not apart:
        return []
    text = (
        f"At {when(sample, *apart)}, the mixture's AUC lies outside the interval by censoring "
        "weights. The answer there depends on how the censored are treated: report both."
    )
    return [Note(text)]
