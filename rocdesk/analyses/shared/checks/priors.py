"""What a model's priors imply before any data, and how far other priors would move its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rocdesk.analyses.framework.writeup import in_sentence
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.arrays import Floats
from rocdesk.models.mcmc.driver import Run
from rocdesk.models.mcmc.estimates import chain_estimate
from rocdesk.options import option
from rocdesk.results import formats
from rocdesk.results.tree import (
    Block,
    Cell,
    Estimate,
    Interval,
    Note,
    Number,
    Section,
    Suggestion,
    Table,
)
from rocdesk.task import Progress

PRIORS_GROUP = "Priors"
PRIOR_FACTOR = 4.0
_TITLE = "Sensitivity to the priors"


@dataclass(frozen=True, kw_only=True)
class PriorOptions:
    prior_sensitivity: str = option(
        "choice",
        "Try other priors",
        "Also run under tighter and looser priors, and show how far the answer moves.",
        default="no",
        choices={"no": "No", "yes": "Yes"},
        group=PRIORS_GROUP,
    )


class Rerun(NamedTuple):
    """Estimates under other priors, in the order of those that they are compared with."""

    estimates: Sequence[Estimate]
    converged: bool

    @staticmethod
    def of(run: Run, level: float) -> "Rerun":
        watched = [chain_estimate(run, index, level) for index in range(len(run.traces))]
        return Rerun(watched, run.converged)


class Loosening(NamedTuple):
    """`refit` takes a factor on the priors' looseness. `how` follows "Looser priors"."""

    refit: Callable[[float, Progress], Rerun]
    how: str


def either_way(areas: Floats) -> Floats:
    """Where both groups have the same prior, each draw also counts with the groups exchanged."""
    return np.concatenate([areas, 1 - areas], axis=-1)


def _implied(estimates: Sequence[Estimate], prior: Floats) -> tuple[Table, str]:
    """The table, and a sentence on the first estimate."""
    level, tail = estimates[0].level, (1 - estimates[0].level) / 2
    found = np.quantile(prior, [0.5, 0.25, 0.75, tail, 1 - tail], axis=1).T.tolist()
    table = Table(
        "What the priors imply before any data",
        ["", "Prior median", "Prior quartiles", f"Prior {formats.percent(level)} limits"],
        [
            [each.label, Number(x[0], "proportion"), Interval(*x[1:3]), Interval(*x[3:])]
            for each, x in zip(estimates, found, strict=False)
        ],
        "From draws of the priors alone, on the model's scale.",
        key="prior-check",
    )
    shown = "median {}, quartiles {} and {}, and {level} limits {} to {}".format(
        *map(formats.proportion, found[0]), level=formats.percent(level)
    )
    return table, f"Under the priors alone, the {in_sentence(estimates[0].label)} had {shown}."


def _reruns(estimates: Mapping[str, Estimate], loosening: Loosening, progress: Progress) -> Checked:
    tighter, looser = (
        loosening.refit(factor, progress.stage(f"Rerunning under {name} priors"))
        for name, factor in (("tighter", 1 / PRIOR_FACTOR), ("looser", PRIOR_FACTOR))
    )
    rows: list[Sequence[Cell]] = []
    others: dict[str, Estimate] = {}
    largest = share = 0.0
    for (key, own), *pair in zip(
        estimates.items(), tighter.estimates, looser.estimates, strict=False
    ):
        others[f"{key}[tighter]"], others[f"{key}[looser]"] = (
            replace(each, label=own.label) for each in pair
        )
        move = max(abs((each.estimate or 0) - (own.estimate or 0)) for each in pair)
        largest, share = max(largest, move), max(share, move / (own.standard_error or np.inf))
        shown = (formats.with_interval(each, "credible") for each in (pair[0], own, pair[1]))
        rows.append([own.label, *shown, Number(move, "proportion")])
    verdict = (
        "That is small beside the uncertainty in the data."
        if share < 0.5
        else "One or more move by over half a posterior standard deviation: report the priors too."
    )
    if not (tighter.converged and looser.converged):
        verdict += " A rerun did not converge, so part of the movement may be Monte Carlo error."
    level, most = next(iter(estimates.values())).level, formats.at_most(largest)
    table = Table(
        f"Estimates ({formats.percent(level)} credible intervals) under three priors",
        ["", "Tighter", "As chosen", "Looser", "Largest move"],
        rows,
        f"Looser priors {loosening.how}. Tighter ones do the reverse.",
        key="prior-sensitivity",
    )
    note = Note(f"No estimate in this table moves by more than {most}. {verdict}")
    return Checked(
        [Section(_TITLE, [note, table])],
        "For a sensitivity analysis, the model was refitted under looser priors, which "
        f"{loosening.how}, and under tighter ones, which do the reverse.",
        f"Under the tighter and looser priors, no estimate moved by more than {most}.",
        others,
    )


def prior_checks(
    options: PriorOptions,
    estimates: Mapping[str, Estimate],
    prior: Floats | None,
    loosening: Loosening,
    progress: Progress,
) -> Checked:
    """The prior predictive check, and the reruns or an offer of them.

    `estimates` are by JSON name. `prior` has a row of draws for each, unless the analysis shows
    those elsewhere.
    """
    offer = Suggestion("Try tighter and looser priors", {"prior_sensitivity": "yes"})
    note = Note("How much do the priors matter to this answer?", offer, is_offer=True)
    checked = Checked([Section(_TITLE, [note])])
    if options.prior_sensitivity == "yes":
        checked = _reruns(estimates, loosening, progress)
    if prior is None:
        return checked
    table, sentence = _implied(list(estimates.values()), prior)
    blocks: list[Block] = [*checked.sections[0].blocks, table]
    return Checked(methods=sentence) + replace(checked, sections=[Section(_TITLE, blocks)])
