"""Manuscript sentences on yes-or-no rules."""

from collections.abc import Mapping

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.shared.rules.tables import MEASURES, OVERALL
from rocdesk.data.text.lists import series
from rocdesk.models.intervals.proportions import COHORT, Prevalence
from rocdesk.models.intervals.separation import FEWEST_MISCLASSIFIED
from rocdesk.results import formats
from rocdesk.results.tree import Estimate

STOOD_IN = (
    f"Where fewer than {FEWEST_MISCLASSIFIED} subjects of either neighbouring group lay on the "
    "wrong side of a cut-off, its credible interval would be too narrow, and a confidence interval "
    f"from as many ordinary stratified bootstrap samples is given instead. This rule is {OWN}."
)


def predictive_values(prevalence: Prevalence, is_modelled: bool = False) -> str:
    if prevalence is None:
        return ""
    if prevalence == COHORT:
        how = ", drawn from its posterior under Jeffreys's prior" if is_modelled else ""
        return f"The subjects were a cohort, so predictive values are for its own prevalence{how}."
    return (
        "Predictive values were derived by Bayes's theorem for a prevalence of "
        f"{formats.percent(prevalence)}, taken as known."
    )


def prevalence_used(given: float | None, used: float) -> str:
    if given:
        return f"The prevalence was taken to be {formats.percent(given)}."
    return f"The prevalence was that of the sample, {used:.1%}."


def crosstab(found: int, false: int, cases: int, controls: int) -> str:
    return (
        f"{formats.counted(found, 'true positive')}, "
        f"{formats.counted(cases - found, 'false negative')}, "
        f"{formats.counted(false, 'false positive')} and "
        f"{formats.counted(controls - false, 'true negative')}"
    )


def accuracy(estimates: Mapping[str, Estimate], opening: str = "Sensitivity") -> str:
    """A sentence with each of the `MEASURES` that `estimates` has, but for the overall ones."""
    names = [name for name in MEASURES if name in estimates and name not in OVERALL]
    first, *texts = writeup.in_turn(
        map(estimates.__getitem__, names), (MEASURES[n][2] for n in names)
    )
    others = (f"{MEASURES[n][0].lower()} {text}" for n, text in zip(names[1:], texts, strict=True))
    return f"{opening} was {series([first, *others])}."
