"""A mixture's rerun under tighter and looser priors."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rocdesk.models.mixtures.posterior import Posterior, Settings
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Estimate, Note, Number, Section, Suggestion, Table
from rocdesk.task import Progress

PRIOR_FACTOR = 4.0


def prior_sensitivity(
    wanted: bool,
    settings: Settings,
    estimates: Mapping[str, Estimate],
    refit: Callable[[Settings, Progress], Posterior],
    progress: Progress,
) -> tuple[Section, dict[str, Estimate]]:
    """An offer, or the reruns. `estimates` are the watched AUCs, in order, by JSON name."""
    title = "Sensitivity to the priors"
    if not wanted:
        offer = Suggestion("Try tighter and looser priors", {"prior_sensitivity": "yes"})
        return Section(
            title, [Note("How much do the priors matter to this answer?", offer, is_offer=True)]
        ), {}
    level = next(iter(estimates.values())).level
    reruns = {
        name: refit(settings.loosened(factor), progress.stage(f"Rerunning under {name} priors"))
        for name, factor in (("tighter", 1 / PRIOR_FACTOR), ("looser", PRIOR_FACTOR))
    }
    rows: list[Sequence[Cell]] = []
    others: dict[str, Estimate] = {}
    largest = share = 0.0
    for index, (key, own) in enumerate(estimates.items()):
        tighter, looser = (each.auc(index, level) for each in reruns.values())
        others |= {f"{key}[tighter]": tighter, f"{key}[looser]": looser}
        move = max(abs((each.estimate or 0) - (own.estimate or 0)) for each in (tighter, looser))
        largest, share = max(largest, move), max(share, move / (own.standard_error or np.inf))
        rows.append(
            [
                own.label,
                *(formats.with_interval(each, "credible") for each in (tighter, own, looser)),
                Number(move, "proportion"),
            ]
        )
    verdict = (
        "That is small beside the uncertainty in the data."
        if share < 0.5
        else "That is over half a posterior standard deviation: report the priors too."
    )
    if not all(each.run.converged for each in reruns.values()):
        verdict += " A rerun did not converge, so part of the movement may be Monte Carlo error."
    table = Table(
        f"AUC ({formats.percent(level)} credible interval) under three priors",
        ["", "Tighter", "As chosen", "Looser", "Largest move"],
        rows,
        f"Tighter priors divide, and looser ones multiply, Sm, Ψ and the mean of τ2 by "
        f"{PRIOR_FACTOR:g}, and the mean of the concentration by {PRIOR_FACTOR**0.5:g}.",
        key="prior-sensitivity",
    )
    note = Note(f"No AUC in this table moves by more than {formats.at_most(largest)}. {verdict}")
    return Section(title, [note, table]), others
