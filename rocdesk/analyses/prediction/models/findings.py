"""Everything that is computed of the models, ready to be put into tables and words."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.prediction import common
from rocdesk.analyses.prediction.models.options import AddedOptions, Options, Study
from rocdesk.analyses.shared.figures.decision import threshold_grid
from rocdesk.arrays import Floats, defined
from rocdesk.data.samples.predictors.forms import Contrast, Predictor
from rocdesk.data.samples.predictors.sample import Predictors
from rocdesk.models.prediction import logistic, optimism, performance
from rocdesk.models.prediction.logistic import Fit
from rocdesk.models.prediction.performance import Performance
from rocdesk.results.tree import Estimate, Method
from rocdesk.task import Progress, in_parallel

_POINTS = 50
RECLASSIFIED = {
    "nri_cases": "NRI of the cases",
    "nri_controls": "NRI of the controls",
    "nri": "NRI",
    "nri_continuous": "Category-free NRI",
    "idi": "IDI",
}
_ENDINGS = {"_base": "{}, base model", "": "{}, with the markers", "_gain": "{}, gain"}


@dataclass(frozen=True)
class Effect:
    """`log_ratio` is that of the odds."""

    predictor: Predictor
    contrast: Contrast
    log_ratio: Estimate

    def odds_ratio(self, per: float = 1.0) -> Estimate:
        """For the contrast divided by `per`."""
        found = self.log_ratio
        with np.errstate(over="ignore"):
            value, lower, upper = np.exp(
                np.array([found.estimate, found.lower, found.upper], float) / per
            ).tolist()
        label = f"Odds ratio of {self.contrast.label}"
        return replace(
            found, label=label, estimate=value, lower=lower, upper=upper, standard_error=None
        )


@dataclass(frozen=True)
class Findings:
    """`models` has any base model and then the whole one.

    `stages` are "apparent", "corrected" and any "validated", and `estimates` has each one's, by
    name. `judged` are the subjects of the last stage, and `scores` their log odds by model.
    """

    models: list[Fit]
    effects: list[Effect]
    stages: dict[str, Performance]
    estimates: dict[str, dict[str, Estimate]]
    thresholds: Floats
    judged: Predictors
    scores: Floats
    bounds: Floats
    replicates: int

    @property
    def last_stage(self) -> str:
        return list(self.stages)[-1]

    @property
    def final(self) -> dict[str, Estimate]:
        return self.estimates[self.last_stage]


def term_slices(predictors: list[Predictor]) -> list[slice]:
    ends = np.cumsum([len(each.basis) for each in predictors]).tolist()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def _effects(sample: Predictors, model: Fit, options: Options, progress: Progress) -> list[Effect]:
    def effect(job: tuple[Predictor, slice, Contrast]) -> Effect:
        predictor, own, contrast = job
        weights = np.zeros(model.spreads.size)
        weights[own] = contrast.weights
        return Effect(
            predictor, contrast, logistic.effect(model, weights, options.level, options.classical)
        )

    pairs = zip(sample.predictors, term_slices([*sample.predictors]), strict=True)
    return in_parallel(
        effect, [(x, own, each) for x, own in pairs for each in x.contrasts()], progress
    )


def _named(
    stage: str, found: Performance, places: dict[str, int], is_nested: bool, options: Options
) -> dict[str, Estimate]:
    """In the order of the table, with their labels."""
    endings, named = _ENDINGS if is_nested else {"": "{}"}, {}
    for name, (label, _) in common.MEASURES.items():
        for ending, wording in endings.items():
            if (each := found.estimates.get(name + ending)) and (
                options.has_risks or name in ("auc", "slope")
            ):
                each = options.area(each) if each.method == "scaled-score" else each
                named[name + ending] = replace(each, label=wording.format(label))
    name, label = (
        ("net_benefit_gain", "Net benefit at {}, gain")
        if is_nested
        else ("net_benefit", "Net benefit at {}")
    )
    methods: dict[str, Method] = {
        "corrected": "optimism",
        "validated": "padded-wald" if is_nested else "mover-benefit",
    }
    for text, place in places.items() if options.has_risks else ():
        value, lower, upper = defined(found.benefits[name][:, place])
        named[f"{name}[threshold={text}]"] = Estimate(
            label.format(text),
            value,
            lower,
            upper,
            level=options.level,
            method=methods.get(stage, ""),
        )
    moves = {
        x: replace(found.estimates[x], label=label)
        for x, label in RECLASSIFIED.items()
        if x in found.estimates
    }
    return named | moves


def findings(study: Study, options: Options, progress: Progress) -> Findings:
    own, other, level = study.sets.derivation, study.sets.validation, options.level
    counts = [*([study.base] if study.base else []), len(own.predictors)]
    models = [logistic.fit(own.terms(count), own.is_case) for count in counts]
    effects = _effects(own, models[-1], options, progress)
    thresholds, places = threshold_grid(options.threshold, _POINTS)
    bounds = np.sort(
        np.array(options.reclassify if isinstance(options, AddedOptions) else (), float)
    )
    replicates = options.resamples(own.is_case.size)
    validated = optimism.validate(models, thresholds, bounds, replicates, options.seed, progress)
    stages = {
        "apparent": performance.apparent(validated, level),
        "corrected": performance.corrected(models, validated, thresholds, level),
    }
    judged = other or own
    scores = np.array(
        [x.scores(judged.terms(count)) for x, count in zip(models, counts, strict=True)]
    )
    if other:
        stages["validated"] = performance.in_new_subjects(
            scores, other.is_case, thresholds, bounds, level
        )
    estimates = {
        name: _named(name, each, places, bool(study.base), options) for name, each in stages.items()
    }
    return Findings(
        models, effects, stages, estimates, thresholds, judged, scores, bounds, replicates
    )
