"""The cut-offs that the user gave: fixed in advance, or kept after looking at the data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.cutoffs.options import Options
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.rules import sentences, tables, wording
from rocdesk.analyses.shared.rules.tables import RATES
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.intervals.proportions import Prevalence
from rocdesk.results import formats
from rocdesk.results.tree import Block, Estimate


def tag_of(cutoff: float) -> str:
    """What the JSON names of its estimates end in."""
    return f"[cutoff={formats.exact(cutoff)}]"


@dataclass(frozen=True)
class GivenRule:
    """`estimates` has the "cutoff" and its measures. `corner` is its place on the curve."""

    rules: Rules
    cutoff: float
    in_advance: bool
    corner: int
    estimates: Mapping[str, Estimate]

    @property
    def tag(self) -> str:
        return tag_of(self.cutoff)

    @property
    def text(self) -> str:
        return self.estimates["cutoff"].text or ""

    def summary(self) -> str:
        sensitivity, specificity = (tables.rate_text(self.estimates[name]) for name in RATES)
        text = f"This rule has sensitivity {sensitivity} and specificity {specificity}."
        if self.in_advance:
            return text
        return f"{text} It was chosen on these data, so it may do worse in new subjects."

    def blocks(self, prevalence: Prevalence, key: str) -> list[Block]:
        counts = tables.counts_at(self.rules.sample, self.cutoff)
        measures = {name: each for name, each in self.estimates.items() if name != "cutoff"}
        source = tables.MODELLED if self.rules.draws else "From the counts."
        note = f"{source} {tables.prevalence_note(prevalence)}"
        return [
            replace(tables.counts_table(*counts), title=self.text, key=f"{key} counts"),
            replace(
                tables.measures_table(
                    f"Accuracy of the rule “{writeup.in_sentence(self.text)}”", measures, note
                ),
                key=key,
            ),
        ]

    def findings(self) -> str:
        counts = sentences.crosstab(*tables.counts_at(self.rules.sample, self.cutoff))
        kind = "pre-specified" if self.in_advance else "chosen"
        opening = "Its modelled sensitivity" if self.rules.draws else "Its sensitivity"
        return writeup.paragraph(
            f"The {kind} rule “{writeup.in_sentence(self.text)}” gave {counts}.",
            sentences.accuracy(self.estimates, opening),
        )


def given_rules(rules: Rules, options: Options) -> list[GivenRule]:
    """The first is the one to report."""
    sample, level, found = rules.sample, options.level, []
    for cutoff in options.given_cutoffs:
        corner, in_advance = rules.corners_at(np.array([cutoff])), cutoff in options.cutoff
        rule = Estimate(
            "Cut-off",
            cutoff,
            level=level,
            text=wording.rule_text(sample.marker, sample.sign, cutoff, cutoff, sample.levels),
            limits_text="fixed in advance" if in_advance else "chosen on these data",
        )
        estimates = {
            "cutoff": rule,
            **tables.estimates_of(rules, corner.item(), options.predictive, level),
        }
        found.append(GivenRule(rules, cutoff, in_advance, corner.item(), estimates))
    return found
