"""A pair of cut-offs as rules in the user's units, with what they achieve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.shared.rules.sentences import STOOD_IN
from rocdesk.analyses.shared.rules.wording import level_name, limits_text
from rocdesk.analyses.shared.tables import by_columns, interval_columns, rate_limits, with_methods
from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.models.intervals.credible import limits_around
from rocdesk.models.intervals.proportions import Counted
from rocdesk.models.intervals.separation import is_certain
from rocdesk.models.three_classes import surface
from rocdesk.models.three_classes.fits import SurfaceFit
from rocdesk.models.three_classes.surface import MOST_OPTIMA
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Cell, Estimate, Method, Number, Table

Pair = tuple[int, int]
# A model's cut-off is printed to within this share of the spread of its candidates.
_PRINTED_TO = 0.002


@dataclass(frozen=True)
class Classifier:
    """The first of a fit's optimal pairs is the one reported."""

    sample: ThreeClasses
    fit: SurfaceFit
    level: float
    classical: bool = False

    @property
    def cutoffs(self) -> Floats:
        """In the user's units; infinite where nobody lies beyond."""
        oriented = self.fit.shares.cutoffs[list(self.fit.optima[0])]
        return self.sample.sign * np.where(np.array(self.fit.optima[0]) > 0, oriented, -np.inf)

    def _printed(self, index: int) -> str:
        """Rounded no further than keeps every subject in the same class."""
        cutoffs, sign = self.fit.shares.cutoffs, self.sample.sign
        value = float(sign * cutoffs[index])
        if name := level_name(self.sample.levels, sign, value):
            return name
        if not self.fit.modelled:
            return formats.cutoff(value, float(sign * cutoffs[index - 1]))
        spread = cutoffs[3 * cutoffs.size // 4] - cutoffs[cutoffs.size // 4]
        shown = np.array([float(formats.general(value, digits)) for digits in range(4, 18)])
        fits = np.abs(shown - value) <= _PRINTED_TO * spread
        for group in self.sample.oriented:
            fits &= np.searchsorted(group, sign * shown) == np.searchsorted(group, sign * value)
        return formats.exact(shown[fits][0] if fits.any() else value)

    def _with_unit(self, index: int) -> str:
        text = self._printed(index)
        return text if self.sample.levels else vocabulary.with_unit(text, self.sample.marker)

    def rules(self, pair: Pair) -> list[str]:
        """For each class, the values that are assigned to it."""
        marker, last = self.sample.marker_label, self.fit.shares.cutoffs.size - 1
        rising, texts = self.sample.sign > 0, []
        for start, end in zip((0, *pair), (*pair, last), strict=True):
            if start == end or (start, end) == (0, last):
                texts.append("no value" if start == end else "any value")
            elif start == 0:
                texts.append(f"{marker} {'<' if rising else '>'} {self._with_unit(end)}")
            elif end == last:
                texts.append(f"{marker} {'≥' if rising else '≤'} {self._with_unit(start)}")
            elif rising:
                texts.append(f"{self._with_unit(start)} ≤ {marker} < {self._with_unit(end)}")
            else:
                texts.append(f"{self._with_unit(end)} < {marker} ≤ {self._with_unit(start)}")
        return texts

    def counts(self) -> Integers:
        """A row for each true class, and a column for each assigned one."""
        cutoffs = self.sample.sign * self.cutoffs
        groups = self.sample.oriented
        return np.diff([[0, *np.searchsorted(group, cutoffs), group.size] for group in groups])

    def rates(self) -> list[Estimate]:
        """A model's own, unless it has no doubt; otherwise the sample's."""
        found, shares = [], surface.correct_rates(self.fit.shares.below, *self.fit.optima[0])
        lows, highs = limits_around(shares, self.fit.replicates.rates, self.level)
        for index, (right, size) in enumerate(
            zip(self.counts().diagonal(), self.sample.sizes, strict=True)
        ):
            label = f"Correct in {self.sample.labels[index]}"
            if self.fit.modelled and not is_certain(lows[index], highs[index], size):
                share, lower, upper = (float(each[index]) for each in (shares, lows, highs))
                found.append(
                    Estimate(
                        label, share, lower, upper, "credible", self.level, method="equal-tailed"
                    )
                )
            else:
                counted = Counted(self.level, self.classical)
                share, lower, upper = counted.proportion(right / size, size).tolist()
                method = counted.methods["sensitivity"]
                found.append(Estimate(label, share, lower, upper, level=self.level, method=method))
        return found

    def _cutoff_ends(self) -> list[list[float]]:
        """Each replicate chooses afresh. A sample's rule is the same down to the next value."""
        found, cutoffs, tail = self.fit.replicates, self.fit.shares.cutoffs, (1 - self.level) / 2
        reported = self.fit.optima[0]
        lows = np.minimum(np.quantile(found.pairs, tail, axis=1, method="lower"), reported)
        highs = np.maximum(
            np.quantile(found.last_pairs, 1 - tail, axis=1, method="higher"), reported
        )
        starts = np.where(lows > 0, cutoffs[lows - (not self.fit.modelled)], -np.inf)
        return np.sort(self.sample.sign * np.column_stack([starts, cutoffs[highs]])).tolist()

    def cutoff_estimates(self) -> list[Estimate]:
        """What lies beyond the data is None."""
        labels, found = self.sample.labels, []
        for place, (value, ends) in enumerate(zip(self.cutoffs, self._cutoff_ends(), strict=True)):
            estimate, lower, upper = (float(x) if np.isfinite(x) else None for x in (value, *ends))
            label = f"Between {labels[place]} and {labels[place + 1]}"
            text = formats.ABSENT if estimate is None else self._printed(self.fit.optima[0][place])
            own = Estimate(label, estimate, lower, upper, level=self.level, text=text)
            kind = self.fit.cutoff_intervals[place]
            method: Method = "equal-tailed" if kind == "credible" else "cutoff-percentile"
            span = limits_text(self.sample.pair(place, place + 1), *ends)
            found.append(replace(own, interval=kind, limits_text=span, method=method))
        return found

    def tables(self) -> list[Table]:
        sample, rates, cutoffs = self.sample, self.rates(), self.cutoff_estimates()
        total = surface.correct_rates(self.fit.shares.below, *self.fit.optima[0]).sum()
        note = "No other pair of cut-offs gives a higher sum of the three rates, "
        note += f"{formats.rate(total)}. "
        if self.fit.modelled:
            note += "The rates are the model's estimates, not the sample's shares"
            counted = any(each.interval == "confidence" for each in rates)
            note += ", except where the model leaves no doubt." if counted else "."
        else:
            note += (
                "Chosen and judged on the same subjects, that sum is too high by about "
                f"{formats.rate(self.fit.replicates.optimism.mean())}; the intervals suit cut-offs "
                "that were fixed in advance."
            )
        rules: dict[str, Sequence[Cell]] = {
            "Class": [*sample.labels],
            "Assigned if": [*self.rules(self.fit.optima[0])],
            "Correct": [Number(each.estimate, "rate") for each in rates],
            **interval_columns(rates, rate_limits(rates)),
        }
        unit = "" if sample.levels else vocabulary.current().units.get(sample.marker)
        places: dict[str, Sequence[Cell]] = {
            "Start of": [*sample.labels[1:]],
            f"Cut-off, {unit}" if unit else "Cut-off": [each.text or "" for each in cutoffs],
            **interval_columns(cutoffs, [each.limits_text or "" for each in cutoffs]),
        }
        counts: list[list[Cell]] = [
            [label, *(Number(n, "count") for n in (*row, sum(row)))]
            for label, row in zip(sample.labels, self.counts().tolist(), strict=True)
        ]
        headings = ["True class", *(f"Called {label}" for label in sample.labels), "Total"]
        return [
            replace(by_columns("Optimal rules", rules, with_methods(note, rates)), wide=True),
            *self._other_optima(),
            Table("Subjects in this sample", headings, counts, wide=True),
            by_columns(
                "Cut-offs", places, with_methods(STOOD_IN if self.fit.stood_in else "", cutoffs)
            ),
        ]

    def _other_optima(self) -> list[Table]:
        shown = self.fit.optima[1:MOST_OPTIMA]
        rows = [
            [
                f"{rule} ({formats.rate(rate)})"
                for rule, rate in zip(
                    self.rules(pair),
                    surface.correct_rates(self.fit.shares.below, *pair),
                    strict=True,
                )
            ]
            for pair in shown
        ]
        note = "Each has the same sum. In brackets: the share classified correctly."
        note += " There are more." if len(self.fit.optima) > MOST_OPTIMA else ""
        return (
            [Table("Equally good rules", self.sample.labels, rows, note, wide=True)] if rows else []
        )
