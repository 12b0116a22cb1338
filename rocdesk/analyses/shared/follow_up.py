"""What analyses of censored times share: the choice of weights, sentences and warnings."""

from dataclasses import dataclass

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import ADVANCED
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.data.samples.two_groups import value_text
from rocdesk.data.text.lists import series
from rocdesk.options import option
from rocdesk.results import vocabulary
from rocdesk.results.formats import exact, general, p_clause
from rocdesk.results.tree import Note, Suggestion

DEPENDENCE_P = 0.05


@dataclass(frozen=True, kw_only=True)
class Censoring(Intervals):
    censoring: str = option(
        "choice",
        "Censoring weights",
        "Pooled weights are biased if the marker predicts who is censored; weights by strata of "
        "the marker are not, and lose next to no precision. Automatic uses strata, unless the "
        "intervals are classical.",
        default="auto",
        choices={"auto": "Automatic", "pooled": "Pooled", "stratified": "By strata of the marker"},
        group=ADVANCED,
    )

    @property
    def stratifies(self) -> bool:
        return not self.classical if self.censoring == "auto" else self.censoring == "stratified"


def when(sample: FollowUp, *times: float) -> str:
    return value_text(sample.time, series(map(exact, times)))


def estimator(sample: FollowUp) -> str:
    return "Aalen–Johansen" if sample.competing_value else "Kaplan–Meier"


def outcome(sample: FollowUp, horizon: float | None = None) -> str:
    censored = series(f"“{x}”" for x in sample.censored_values)
    time, status = vocabulary.label(sample.time), vocabulary.label(sample.status)
    return writeup.paragraph(
        f"The outcome was the time, given by the variable “{time}”, to the event "
        f"({status} = “{sample.event_value}”)"
        + (f"; subjects with {censored} were censored" if censored else "")
        + ".",
        horizon is not None
        and sample.competing_value
        and f"“{sample.competing_value}” was a competing event.",
        horizon is not None and f"Risks were those of the event by {when(sample, horizon)}.",
    )


def weighting(of: str, strata: str) -> str:
    """`strata` words their number, if there are several. They are `of` that."""
    assumed = (
        f" within {strata} strata of {of}, cut at its quantiles, which assumes "
        "censoring independent of the outcome within each"
        if strata
        else ", which assumes censoring independent of the marker and the outcome"
    )
    return writeup.paragraph(
        "Subjects were weighted by the inverse of the Kaplan–Meier probability of remaining "
        f"uncensored{assumed} (Uno et al., 2007; Blanche et al., 2013).",
        strata
        and f"The number of strata, at most the cube root of that of the subjects, is {OWN} "
        "choice.",
    )


def dependence(sample: FollowUp, p: float) -> str:
    """The start of a warning."""
    return (
        f"Censoring is related to {sample.marker_label} ({p_clause(p)} by a log-rank test for "
        "trend)"
    )


def exhausted(sample: FollowUp, end: float) -> str:
    return (
        f"In one stratum of {sample.marker_label}, nobody is followed beyond "
        f"{value_text(sample.time, general(end))}, and the last to be censored were taken to stay "
        "free of the event."
    )


def included(sample: FollowUp) -> str:
    n = sample.n
    ends = [
        f"{n['events']:,} had the event",
        *([f"{n['competing']:,} had the competing event"] if n["competing"] else []),
        f"{n['censored']:,} {'was' if n['censored'] == 1 else 'were'} censored",
    ]
    return (
        f"The analysis included {n['subjects']:,} subjects{writeup.excluded(n['excluded'])}; "
        f"{series(ends)}."
    )


def coding_warnings(sample: FollowUp, is_event_named: bool, **changes: object) -> list[Note]:
    """`changes` are the options that a competing event needs besides."""
    notes, values, status = [], sample.censored_values, vocabulary.label(sample.status)
    if len(values) > 1:
        rarest = min(values, key=lambda name: values[name])
        text = (
            f"The values {series(values)} of {status} count as "
            "censored, as if these subjects could still have had the event, at the same rate as "
            "others."
        )
        fix = None
        if not sample.competing_value:
            text += " If one of these values rules the event out, name it as the competing event."
            changes = {"competing": rarest, **changes}
            fix = Suggestion(f"{status} = {rarest} is a competing event", changes)
        notes.append(Note(text, fix))
    named_for_censoring = sample.status.casefold().startswith(("cens", "cnsr"))
    if named_for_censoring and not is_event_named and len(values) == 1:
        (other,) = values
        text = (
            f"{status} = {sample.event_value} was taken for the event, but in a column "
            f"named “{sample.status}” it may mean censored. Check the coding."
        )
        notes.append(Note(text, Suggestion(f"The event is {other}", {"positive": other})))
    return notes
