"""The manuscript paragraphs of `coverage`."""

from collections.abc import Mapping

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.small_sample.coverage.options import Options
from rocdesk.analyses.small_sample.text import RSTAR
from rocdesk.data.text.lists import series
from rocdesk.models.likelihood import coverage
from rocdesk.models.likelihood.families import MODELS
from rocdesk.models.likelihood.inference import WHOLE
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Estimate

_SHAPES = {
    "sd_ratio": "a ratio of standard deviations (cases to controls) of {:g}",
    "control_shape": "a shape of {:g} for controls",
    "case_shape": "a shape of {:g} for cases",
    "control_mean": "a mean count of {:g} for controls",
    "lower_limit": "a lower limit at {:g} standard deviations from the controls' mean",
    "upper_limit": "an upper limit at {:g} standard deviations from the controls' mean",
    "decay": "a product of the controls' rate and the range of {:g}",
}


def simulated_area(options: Options) -> str:
    span = options.specificities(options.model)
    if span == WHOLE:
        return "AUC"
    return "partial AUC (specificities {} to {})".format(*map(writeup.chosen_rate, span))


def methods(options: Options) -> str:
    spec = MODELS[options.model]
    shapes = [
        _SHAPES[name].format(value)
        for name in coverage.SHAPE_FIELDS.get(spec.family, ())
        if (value := getattr(options, name)) is not None
    ]
    levels = series(map(formats.percent, sorted(options.levels)))
    truth = series([f"an {writeup.AUC} of {options.auc:.6g}", *shapes])
    return (
        f"Coverage was estimated from {options.replicates:,} simulated samples of "
        f"{options.cases:,} cases and {options.controls:,} controls, drawn from the "
        f"{spec.adjective} model with {truth}. {options.direction.capitalize()} values indicated "
        f"{vocabulary.condition()}. In each sample, two-sided {levels} "
        f"confidence intervals for the {simulated_area(options)} were formed under the same "
        f"model from {RSTAR}, the signed likelihood ratio and the Wald statistic."
    )


def findings(options: Options, found: Mapping[float, list[Estimate]], failed: int) -> str:
    """`found` has the coverages of r*, the likelihood ratio and Wald's statistic, by level."""
    error = max(each.mcse or 0 for own in found.values() for each in own)
    return paragraph(
        *(
            "The {} interval covered the true {} in {:.1%} of samples with r*, {:.1%} with the "
            "signed likelihood ratio and {:.1%} with the Wald statistic.".format(
                formats.percent(level), simulated_area(options), *(each.estimate for each in own)
            )
            for level, own in found.items()
        ),
        f"Monte Carlo standard errors were at most {100 * error:.2f} percentage points.",
        failed and f"{writeup.was(failed, 'sample')} left out for lack of an interval.",
    )
