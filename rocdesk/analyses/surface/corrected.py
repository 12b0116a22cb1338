"""`surface`, corrected for verification."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.verification import Correction
from rocdesk.analyses.shared.corrected import common, curves
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.tables import by_label, estimates_table, with_methods
from rocdesk.analyses.surface import cautions, figures, text
from rocdesk.analyses.surface.options import Options
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.data.samples.partly_verified.predictors import Predictor
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.data.samples.roles import finite_numbers
from rocdesk.data.table.table import Table as Data
from rocdesk.data.text.lists import series
from rocdesk.models.decisions.optima import YOUDEN
from rocdesk.models.three_classes import surface
from rocdesk.models.three_classes.surface import PAIRS, Shares
from rocdesk.models.verification.accuracy import Corrected
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Estimate, Result, Section, Table
from rocdesk.task import Progress


def _grade(
    table: Data, sample: ThreeClasses, options: Options
) -> tuple[list[Sequence[str]], list[Predictor]]:
    values = finite_numbers(table, sample.marker)
    marker = Predictor.of_numbers(sample.marker, values, sample.sign, sample.levels)
    return [[name] for name in sample.names], [marker]


def _cutoffs(fit: Corrected, sample: ThreeClasses, edges: Sequence[int]) -> list[Estimate]:
    return [
        curves.cutoff_estimate(fit, sample.pair(*pair), edge, fit.edge_limits(YOUDEN, edge, pair))
        for pair, edge in zip(PAIRS, edges, strict=False)
    ]


def _cutoffs_table(labels: Sequence[str], cutoffs: Sequence[Estimate]) -> Table:
    rows: list[list[Cell]] = [
        [f"Worse than {label}", (x.text or "").removeprefix("Positive if "), x.limits_text or ""]
        for label, x in zip(labels, cutoffs, strict=False)
    ]
    note = "They give the highest sum of correct rates here, and may do worse in new subjects."
    return Table("Cut-offs", ["", "If", "Limits"], rows, with_methods(note, cutoffs), wide=True)


def run(tested: PartlyVerified[ThreeClasses], options: Options, progress: Progress) -> Result:
    (fit,), sample = common.fits(tested, options, progress, options.draws), tested.verified
    names, labels = sample.names, sample.labels
    volume = replace(fit.volume(), label="Corrected VUS")
    areas = [
        replace(fit.area(*pair), label=f"Corrected AUC, {name}", p_value=None)
        for pair, name in zip(PAIRS, figures.pair_names(labels), strict=True)
    ]
    edges, pairs = surface.optima(fit.shares)[0], [f"[{names[a]},{names[b]}]" for a, b in PAIRS]
    cutoffs = _cutoffs(fit, sample, edges)
    rates = {
        f"correct[{name}]": replace(rate, label=f"Correct in {label}")
        for name, label, rate in zip(names, labels, fit.correct_rates(*edges), strict=True)
    }
    alone = surface.volume_estimate(surface.observed(sample), sample, options.level)
    sizes = {"vus": volume} | {f"auc{pair}": x for pair, x in zip(pairs, areas, strict=True)}
    sizes["vus[verified]"] = replace(alone, label="VUS in the verified only")
    shares = Shares(np.append(fit.marker.lowest, np.inf), fit.shares)
    styles = dict.fromkeys(by_label(rates), rule_tables.MEASURES["sensitivity"][2])
    table = replace(estimates_table(by_label(sizes), common.NOTE, "Volume and areas"), wide=True)
    rates_table = estimates_table(by_label(rates), "", "Corrected rates at the cut-offs", styles)
    rules = series((x.text or "").removeprefix("Positive if ") for x in cutoffs)
    told = series(
        f"{rule_tables.rate_text(x)} in {label}"
        for x, label in zip(rates.values(), labels, strict=True)
    )
    result = Result(
        title=f"ROC surface of {sample.marker_label}",
        summary="A useless test scores 1/6 (0.167) and a perfect one 1. In the "
        "verified alone, the "
        f"VUS is {formats.proportion(alone.estimate or 0)}.",
        estimates=sizes | {f"cutoff{p}": x for p, x in zip(pairs, cutoffs, strict=False)} | rates,
        headline="vus",
        sections=[
            Section("Accuracy", [figures.explorer(shares, edges, sample, areas), table]),
            Section("Cut-offs", [_cutoffs_table(labels, cutoffs), rates_table]),
        ],
        warnings=cautions.order_warning(sample, shares),
        details={"classes": list(names)},
        methods=writeup.paragraph(
            text.design(sample),
            "The volume under the ROC surface (VUS) was estimated, and the two cut-offs with the "
            "highest sum of correct rates, with no allowance for the optimism of that choice.",
        ),
        findings=writeup.paragraph(
            f"The corrected VUS of {sample.marker_label} was {writeup.stated(volume)}.",
            f"At the cut-offs {rules}, the share classed correctly was {told}.",
        ),
    )
    return common.finished(result, tested, fit, options, labels)


CORRECTION = Correction(_grade, run, ("order", "draws"))
