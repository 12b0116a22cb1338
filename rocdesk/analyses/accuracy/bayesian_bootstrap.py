"""The `bayesian-bootstrap` analysis."""

from dataclasses import dataclass
from functools import partial

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.cautions import BOOTSTRAP_RELIABLE_FROM
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.pooled.result import pooled_result
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.models.ranks import bayesian_bootstrap
from rocdesk.results.tree import Note, Result, Suggestion
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(methods.PooledOptions):
    overlay: tuple[str, ...] = methods.overlay_option("bayesian-bootstrap")
    draws: int = methods.draws_option(bayesian_bootstrap.DRAWS)


def _methods(draws: int, level: float) -> str:
    return writeup.paragraph(
        f"The ROC curve and the area under it (AUC) were estimated by the Bayesian bootstrap "
        f"(Rubin, 1981; Gu et al., 2008), from {draws:,} independent draws of flat Dirichlet "
        "weights on the subjects of each group. No distribution was assumed, and a tie between a "
        "case and a control counted one half.",
        writeup.credible(level),
    )


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    fit = bayesian_bootstrap.fit(sample, options.level, options.seed, progress, options.draws)
    note = (
        "The estimate is the posterior mean, which equals the empirical AUC. Limits come from "
        f"{options.draws:,} independent draws of the subjects' weights."
    )
    warnings = []
    if min(group.size for group in sample.groups) < BOOTSTRAP_RELIABLE_FROM:
        text = (
            f"With fewer than {BOOTSTRAP_RELIABLE_FROM} subjects in a group, this method's "
            "intervals tend to be too short. Those of the empirical curve hold their coverage."
        )
        warnings.append(Note(text, Suggestion("Use the empirical curve", {}, "empirical")))
    return pooled_result(
        methods.METHODS["bayesian-bootstrap"],
        fit,
        sample,
        options,
        progress,
        note=note,
        warnings=warnings,
        methods=_methods(options.draws, options.level),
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
