"""The options of the `time-dependent` analysis, and the times that it reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.shared.checks.priors import PriorOptions
from rocdesk.analyses.shared.follow_up import Censoring
from rocdesk.analyses.shared.rules.fixed import fixed_cutoffs, fixed_cutoffs_option
from rocdesk.analyses.shared.sampling import ChainOptions
from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import FollowUp, FollowUpRoles, FollowUps, follow_ups
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.options import option

MOST_TIMES, MOST_MARKERS = 12, 6
MOST_SUBJECTS = {"ipcw": 2_000_000, "ddp": 100_000}
# With fewer events before a time, or fewer subjects after it, its AUC is shaky.
FEW = 10
_GRID_POINTS = 60


@dataclass(frozen=True, kw_only=True)
class Options(PriorOptions, Censoring, ChainOptions, Seed, Level, FollowUpRoles):
    at: tuple[float, ...] = option(
        "numbers",
        "Report at",
        "Times for the curves, in the units of the time column, such as 365, 1825. If not given, "
        "round values near the quartiles of the event times.",
        default=(),
        limits=(0, 1e150),
    )
    model: str = option(
        "choice",
        "Model",
        "Weights let those who stayed stand in for the censored; the mixture imputes their times.",
        default="ipcw",
        choices={"ipcw": "Censoring weights", "ddp": "Bayesian survival mixture"},
    )
    cutoff: tuple[str, ...] = fixed_cutoffs_option(ADVANCED)


@dataclass(frozen=True)
class Study(FollowUps):
    """With the cut-offs that were `fixed` for some of the markers."""

    fixed: Mapping[str, float]


def prepare(table: Table, options: Options) -> Study:
    if len(options.marker) > MOST_MARKERS:
        raise InputError(f"Choose {MOST_MARKERS} markers (--marker) at most.")
    sample, *others = markers = follow_ups(table, options)
    if others and options.model == "ddp":
        raise InputError(
            "The survival mixture takes one marker. To compare several, choose censoring weights "
            "as the model (--model)."
        )
    if len(others) * sample.times.size > MOST_SUBJECTS["ipcw"]:
        raise InputError(
            f"There are {len(markers)} markers (--marker) in {sample.times.size:,} subjects. "
            f"Subjects times comparisons may be {MOST_SUBJECTS['ipcw']:,} at most."
        )
    if len(options.at) > MOST_TIMES:
        raise InputError(
            f"Report at (--at) has {len(options.at):,} times, and {MOST_TIMES} are allowed. A "
            "figure shows the AUC at all other times."
        )
    for time in options.at:
        sample.check_time(time)
    if options.model == "ddp" and sample.competing_value:
        raise InputError(
            "The survival mixture has one kind of event. With a competing event (--competing), "
            "choose censoring weights as the model (--model)."
        )
    if sample.times.size > (most := MOST_SUBJECTS[options.model]):
        raise InputError(
            f"There are {sample.times.size:,} subjects, and this model (--model) takes {most:,} at "
            f"most. Censoring weights take {MOST_SUBJECTS['ipcw']:,}."
        )
    return Study(markers, fixed_cutoffs(table, [x.marker for x in markers], options.cutoff))


def _supported(sample: FollowUp) -> Floats:
    """The event times with `FEW` events behind and subjects ahead, or else with two."""
    events = sample.event_times
    for fewest in (FEW, 2):
        if events.size >= fewest:
            found = events[(events >= events[fewest - 1]) & (events < sample.times[-fewest])]
            if found.size:
                break
    return found


def _rounded(time: float, sample: FollowUp, share: float) -> float:
    """A supported time of few digits, within that share of `time`."""
    supported = _supported(sample)
    low, high = supported[0], sample.times[np.searchsorted(sample.times, supported[-1], "right")]
    for digits in range(1, 16):
        near = float(f"{time:.{digits}g}")
        if low <= near < high and abs(near - time) <= share * time:
            return near
    return time


def reported_times(sample: FollowUp, options: Options) -> tuple[list[float], float]:
    """In rising order, and the headline's: the first that was asked for, or the middle one."""
    if options.at:
        return sorted(options.at), options.at[0]
    supported = _supported(sample)
    quartiles = np.quantile(sample.event_times, [0.25, 0.5, 0.75], method="lower")
    times = [_rounded(x, sample, 0.15) for x in quartiles.clip(*supported[[0, -1]]).tolist()]
    return sorted(set(times)), times[1]


def last_time(sample: FollowUp, options: Options) -> float:
    """Where Uno's C and the integrated AUC stop."""
    return max(options.at) if options.at else _rounded(float(_supported(sample)[-1]), sample, 0.01)


def time_grid(sample: FollowUp, reported: Sequence[float]) -> Floats:
    """Event times, since only there does the AUC jump, spread evenly over those supported."""
    supported = _supported(sample)
    even = np.linspace(supported[0], supported[-1], _GRID_POINTS)
    return np.union1d(supported[np.searchsorted(supported, even, side="right") - 1], reported)
