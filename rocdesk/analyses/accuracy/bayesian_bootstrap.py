"""The `bayesian-bootstrap` analysis."""

from dataclasses import dataclass
from functools import partial

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.cautions import FEW_OUT_OF_ORDER
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.pooled.result import pooled_result
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.models.ranks import bayesian_bootstrap
from rocdesk.results import formats
from rocdesk.results.tree import Interval, Result
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(methods.PooledOptions):
    overlay: tuple[str, ...] = methods.overlay_option("bayesian-bootstrap")
    draws: int = methods.draws_option(bayesian_bootstrap.DRAWS)


def _methods(options: Options, stood_in: bool) -> str:
    return writeup.paragraph(
        "The ROC curve and the area under it (AUC) were estimated by the Bayesian bootstrap "
        f"(Rubin, 1981; Gu et al., 2008), from {options.draws:,} independent draws of flat "
        "Dirichlet weights on the subjects of each group. No distribution was assumed, and a tie "
        "between a case and a control counted one half.",
        FEW_OUT_OF_ORDER if stood_in else writeup.credible(options.level),
    )


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level = options.level
    own = bayesian_bootstrap.posterior(sample, level, options.seed, progress, options.draws)
    fit = bayesian_bootstrap.dependable(own, sample, level)
    note = "The estimate is the posterior mean, which equals the empirical AUC. "
    if stood_in := fit is not own:
        note += (
            "Too few subjects lie out of order for this method's own limits "
            f"({formats.cell(Interval(own.auc.lower, own.auc.upper))}) to be trusted, so those of "
            "the empirical curve are shown."
        )
    else:
        note += f"Limits come from {options.draws:,} independent draws of the subjects' weights."
    return pooled_result(
        methods.METHODS["bayesian-bootstrap"],
        fit,
        sample,
        options,
        progress,
        note=note,
        methods=_methods(options, stood_in),
    )


ANALYSIS = Analysis(
    name="bayesian-bootstrap",
    question=methods.QUESTION,
    method="Bayesian bootstrap",
    options=Options,
    prepare=two_groups,
    run=run,
    rehearse=methods.rehearse,
    is_quick=partial(methods.is_quick, "bayesian-bootstrap"),
)
