"""`yes-no`, corrected for verification."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.verification import Correction
from rocdesk.analyses.shared.corrected import common, curves
from rocdesk.analyses.shared.figures.post_test import post_test_figure
from rocdesk.analyses.shared.rules import sentences
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.yes_no import counts as counted
from rocdesk.analyses.yes_no.options import Options, Tested, verdicts
from rocdesk.data.samples.partly_verified.predictors import Predictor
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.data.table.table import Table
from rocdesk.models.intervals.proportions import COHORT
from rocdesk.results import vocabulary
from rocdesk.results.tree import Block, Result, Section
from rocdesk.task import Progress

# Under each of the treatments of indeterminate results: the verdicts that count on each side.
_SIDES = np.array([[[1, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, 1, 1]], [[1, 0, 1], [0, 1, 0]]])


def _grade(
    table: Table, verified: Tested, options: Options
) -> tuple[list[Sequence[str]], list[Predictor]]:
    coding, test = verified.status.coding, verdicts(table, options)
    names = [counted.ROWS[code].lower() for code in sorted(counted.ROWS)]
    return [coding.controls, coding.cases], [Predictor.of_categories(test.name, test.codes, names)]


def run(sample: PartlyVerified[Tested], options: Options, progress: Progress) -> Result:
    (fit,), verified = common.fits(sample, options, progress), sample.verified
    unverified = np.bincount(fit.marker.steps[sample.classes < 0], minlength=3)
    counts, zones = np.column_stack([verified.counts, unverified]), fit.zones(1, 2)
    counts = counts if unverified.any() else verified.counts
    ways = {
        ending: curves.measures(
            fit, [np.einsum("sz,kz...->ks...", sides, x) for x in zones], options.predictive
        )
        for ending, sides in zip(
            counted.TREATMENTS, _SIDES[: 3 if counts[2].any() else 1], strict=False
        )
    }
    estimates = {name + ending: x for ending, own in ways.items() for name, x in own.items()}
    plain, alone = ways[""], counted.measures(verified.counts, options)[""]
    estimates |= {f"{name}[verified]": alone[name] for name in rule_tables.RATES}
    sensitivity = replace(plain["sensitivity"], label="Corrected sensitivity")
    estimates["sensitivity"] = rule_tables.rate_headline(sensitivity)
    note = f"{common.NOTE} {rule_tables.prevalence_note(options.predictive)}"
    columns = {common.CORRECTED: plain, common.UNCORRECTED: alone}
    prevalence = fit.prevalence if options.predictive == COHORT else options.prevalence
    blocks: list[Block] = [
        rule_tables.side_by_side(counted.MAIN[0], columns, note, counted.MAIN[0]),
        counted.counts_table(counts),
        post_test_figure(plain, prevalence, len(ways) > 1),
    ]
    if len(ways) > 1:
        blocks.append(replace(counted.treatments_table(ways, ""), key="indeterminate"))
    bias = "Among the verified alone, sensitivity was {} and specificity {}.".format(
        *(rule_tables.rate_text(alone[name]) for name in rule_tables.RATES)
    )
    result = Result(
        title=f"{vocabulary.label(fit.marker.name)}: accuracy as a yes/no test",
        summary=f"The corrected specificity is {rule_tables.rate_text(plain['specificity'])}.",
        estimates=estimates,
        headline="sensitivity",
        sections=[Section("The 2 × 2 table", blocks)],
        warnings=[counted.BACKWARDS] if (plain["lr_negative"].estimate or 0) > 1 else [],
        methods=writeup.paragraph(
            verified.design(),
            len(ways) > 1 and counted.BOTH_WAYS,
            sentences.predictive_values(options.predictive),
        ),
        findings=writeup.paragraph(
            sentences.accuracy(plain, "The corrected sensitivity"), counted.both_ways(ways), bias
        ),
        branches=counted.branches(counts) if unverified.sum() == sample.not_verified else (),
    )
    return common.finished(result, sample, fit, options)


CORRECTION = Correction(_grade, run, ("test_positive", "indeterminate"))
