"""The `binormal` analysis."""

from dataclasses import dataclass, replace
from functools import partial

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.pooled import text as pooled_text
from rocdesk.analyses.shared.pooled.result import pooled_result
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.models.parametric import binormal
from rocdesk.options import option
from rocdesk.results import formats
from rocdesk.results.tree import Estimate, Note, Result, Section, Suggestion
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(methods.PooledOptions):
    overlay: tuple[str, ...] = methods.overlay_option("binormal")
    transform: str = option(
        "choice",
        "Transformation",
        "Box–Cox finds the power that makes a positive marker most nearly normal in both groups.",
        default="none",
        choices={"none": "None", "box-cox": "Box–Cox"},
    )
    draws: int = methods.draws_option(binormal.DRAWS)


def _methods(draws: int, level: float, power: Estimate | None) -> str:
    scale = (
        ", after a Box–Cox transformation (Box and Cox, 1964) with one power for both groups, "
        "chosen by maximum likelihood"
    )
    return writeup.paragraph(
        f"The ROC curve and the area under it (AUC) were estimated under "
        f"{pooled_text.BINORMAL}"
        f"{scale if power else ''}.",
        "Estimates use the sample means and standard deviations. Equal-tailed "
        f"{formats.percent(level)} credible intervals came from {draws:,} independent posterior "
        "draws under a prior proportional to 1/variance.",
        power and "Each draw took its own power from the profile likelihood.",
    )


def _power_section(power: Estimate) -> Section:
    note = "A power of 1 leaves the marker as it is, and 0 takes its logarithm."
    table = estimates_table(
        {power.label: power}, note, "Transformation", {power.label: "thousandths"}
    )
    return Section("Model", [table])


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    transform = options.transform == "box-cox"
    fit = binormal.fit(sample, options.level, options.seed, options.draws, transform, progress)
    note = (
        "The marker is taken to be normal in each group, with the sample's means and standard "
        f"deviations. Limits come from {options.draws:,} independent posterior draws under the "
        "usual non-informative prior."
    )
    if power := fit.power:
        note = (
            f"The marker is taken to be normal in each group after a Box–Cox transformation with "
            f"power {writeup.stated(power, 'thousandths')}, chosen by maximum likelihood. Limits "
            f"come from {options.draws:,} posterior draws, and allow for that choice."
        )
    mixture = Suggestion("Fit a mixture instead", {}, "dpm")
    result = pooled_result(
        methods.METHODS["binormal"],
        fit,
        sample,
        options,
        progress,
        note=note,
        sections=[_power_section(power)] if power else [],
        if_misfit=Note("The marker is not normal within the groups.", mixture),
        methods=_methods(options.draws, options.level, fit.power),
        findings=f"The Box–Cox power was {writeup.stated(power, 'thousandths')}." if power else "",
    )
    powers = {"box_cox_power": fit.power} if fit.power else {}
    return replace(result, estimates={**result.estimates, **powers})


ANALYSIS = Analysis(
    name="binormal",
    question=methods.QUESTION,
    method="Binormal model",
    options=Options,
    prepare=two_groups,
    run=run,
    rehearse=methods.rehearse,
    is_quick=partial(methods.is_quick, "binormal"),
    needs_kernels=lambda options: options.needs_kernels,
)
