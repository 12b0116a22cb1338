"""`accuracy`, corrected for verification. Each marker's correction allows for all of them."""

from dataclasses import replace

from rocdesk.analyses.accuracy.overview.options import Options, Study
from rocdesk.analyses.framework.verification import Correction
from rocdesk.analyses.shared.corrected import common, curves
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.results.tree import Result
from rocdesk.task import Progress


def run(sample: PartlyVerified[Study], options: Options, progress: Progress) -> Result:
    fixed, samples, key = (
        sample.verified.fixed,
        sample.verified.markers.samples,
        options.criterion_key,
    )
    fits = common.fits(sample, options, progress, options.replicates)
    markers = {
        name: curves.Marker(fit, samples[name]) for name, fit in zip(samples, fits, strict=True)
    }
    rules = [
        each.fixed(fixed[name], options) if name in fixed else each.chosen(options, key)[key]
        for name, each in markers.items()
    ]
    result, areas = curves.result_of(sample, list(markers.values()), rules, options)
    estimates = {
        f"{measure}[{name}]": each
        for name, area, rule in zip(markers, areas, rules, strict=True)
        for measure, each in {"auc": area, **rule.estimates}.items()
    }
    return replace(
        result, estimates=estimates, headline=None if areas[1:] else next(iter(estimates))
    )


CORRECTION = Correction(
    lambda table, study, options: curves.graded(
        table, list(study.markers.samples.values()), study.fixed.values()
    ),
    run,
    ("opposite", "criterion", *curves.CRITERIA),
)
