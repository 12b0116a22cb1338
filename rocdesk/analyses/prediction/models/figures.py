"""The figures of `added-value` and `risk-score`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocdesk.analyses.prediction.models.findings import Findings, term_slices
from rocdesk.analyses.prediction.models.options import Study
from rocdesk.analyses.shared.figures import decision
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    band_caption,
    banded,
    level_line,
    roc_figure,
)
from rocdesk.arrays import Floats
from rocdesk.models.core.curves import Curve, Roc
from rocdesk.models.prediction import logistic, performance
from rocdesk.models.ranks import empirical
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import LOG_SCALE, Axis, Figure, summaries

_MODELS = {"_base": "Base model", "": "With the markers"}
_POINTS = 80


def _roc(scores: Floats, is_case: np.ndarray, level: float) -> Roc:
    roc = empirical.drawn_roc(empirical.segments(performance.groups_of(scores, is_case)), level)
    return replace(roc, cutoffs=logistic.risks(roc.cutoffs))


def curves(study: Study, found: Findings, level: float, has_risks: bool) -> Figure:
    """Of both models, or else of the one model in both sets."""
    own, is_case, is_validated = (
        study.sets.derivation,
        found.judged.is_case,
        bool(study.sets.validation),
    )
    areas = found.estimates["validated" if is_validated else "apparent"]
    caption = (
        "In the validation set." if is_validated else "Apparent: in the subjects that were fitted."
    )
    if study.base:
        drawn = {
            name: (x, is_case, areas[f"auc{end}"])
            for (end, name), x in zip(_MODELS.items(), found.scores, strict=True)
        }
    elif is_validated:
        caption = "The derivation set's curve and AUC are apparent, and so optimistic."
        drawn = {
            "Derivation": (
                found.models[0].scores(),
                own.is_case,
                found.estimates["apparent"]["auc"],
            ),
            "Validation": (found.scores[0], is_case, areas["auc"]),
        }
    else:
        drawn = {"": (found.scores[0], is_case, areas["auc"])}
    rocs = {name: _roc(scores, cases, level) for name, (scores, cases, _) in drawn.items()}
    legends = {name: area for name, (*_, area) in drawn.items()}
    return roc_figure(
        "roc",
        "ROC curves" if len(drawn) > 1 else "ROC curve",
        "Risk ≥" if has_risks else "Risk at this share of cases ≥",
        rocs,
        f"{caption} {area_caption(legends.values())}".strip(),
        about_bands=band_caption(level, "confidence") if len(drawn) == 1 else "",
        areas=legends,
        shown_as={name: name for name in drawn},
    )


def decision_curves(study: Study, found: Findings, level: float) -> list[Figure]:
    benefits, band = found.stages[found.last_stage].benefits, band_caption(level, "confidence")
    names = _MODELS if study.base else {"": "Treat by the score"}
    drawn = {(name, name): benefits[f"net_benefit{ending}"] for ending, name in names.items()}
    figures = [
        decision.decision_figure(found.thresholds, drawn, float(found.judged.is_case.mean()), band)
    ]
    if study.base:
        gain = decision.difference_figure(
            found.thresholds, {("", ""): benefits["net_benefit_gain"]}, band
        )
        figures.append(replace(gain, title="Gain in net benefit"))
    caption = "In the validation set." if study.sets.validation else "Corrected for optimism."
    return [replace(each, caption=caption) for each in figures]


def shapes(study: Study, found: Findings, level: float) -> Iterator[Figure]:
    """Of each predictor that enters as a curve."""
    predictors, model = [*study.sets.derivation.predictors], found.models[-1]
    for each, own in zip(predictors, term_slices(predictors), strict=True):
        if each.form != "spline":
            continue
        x, middle = np.linspace(each.landmarks[0], each.landmarks[-1], _POINTS), each.landmarks[2:3]
        contrasts = np.zeros((model.spreads.size, _POINTS))
        contrasts[own] = each.terms(x) - each.terms(middle)
        ratios = np.exp(logistic.effects_along(model, contrasts, level).clip(-20, 20))
        label, against = (
            vocabulary.label(each.name),
            vocabulary.with_unit(formats.exact(middle[0]), each.name),
        )
        yield Figure(
            f"odds-by-{each.name}",
            f"Odds ratio by {label}",
            Axis(vocabulary.label_and_unit(each.name), (float(x[0]), float(x[-1]))),
            Axis(f"Odds ratio{LOG_SCALE}", log=True),
            summaries([level_line(x[0], x[-1], 1), *banded(Curve(x, *ratios))]),
            f"Against {against}, adjusted for any other variables.",
            about_bands=band_caption(level, "confidence"),
            qualifier=label,
        )
