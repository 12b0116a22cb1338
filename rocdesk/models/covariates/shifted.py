"""Draws of a group as a fitted mean plus the distribution of its residuals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocdesk.arrays import Floats, Integers, evenly_spaced
from rocdesk.kernels.resampling.shifted import shifted_cdfs
from rocdesk.models.mixtures.draws import rows_of, spans_of, valid_spans


@dataclass(frozen=True)
class Shifted:
    """`errors`, `spans`, `smooth` and `tie` are as in the kernels.

    Coefficients and errors are those of the score times `sign`, so that higher means disease.
    """

    coefficients: Floats
    errors: Floats
    spans: Integers
    smooth: bool
    tie: float
    sign: int

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, draws: Integers | slice) -> "Shifted":
        return replace(self, coefficients=self.coefficients[draws], spans=self.spans[draws].copy())

    def thinned(self, most: int) -> "Shifted":
        return self if len(self) <= most else self[evenly_spaced(len(self), most)]

    def means(self, design: Floats) -> Floats:
        """Of the one subject in `design`, times the sign."""
        return self.coefficients @ design[:, 0]

    def shares(self, values: Floats, shifts: Floats | float = 0.0) -> Floats:
        """The errors' distribution function at each draw's row of `values`, less its shift."""
        each = np.zeros(len(self)) + shifts
        return shifted_cdfs(
            self.errors, self.spans, np.ascontiguousarray(values), each, self.smooth
        )

    def quantiles(self, levels: Floats, upwards: bool = False) -> Floats:
        """Of the errors, a column for each draw. `upwards` takes a flat stretch's upper end."""
        starts = self.spans[:, :1]
        sizes, alike = np.unique(np.diff(self.spans)[:, 0], return_inverse=True)  # two at most
        places, last = sizes[:, None] * levels, sizes[:, None] - 1
        if self.smooth:
            whole, part = np.divmod((places - 0.5).clip(0, last - 1e-6), 1)
            low = starts + whole.astype(int)[alike]
            return (self.errors[low] + part[alike] * (self.errors[low + 1] - self.errors[low])).T
        whole = np.floor(places + 1e-9) if upwards else np.ceil(places - 1e-9) - 1
        return self.errors.take(starts + whole.clip(0, last).astype(int)[alike]).T

    def next_above(self, values: Floats, means: Floats) -> Floats:
        """The least value beyond each of a draw's column of `values`, or infinity."""
        starts, ends = self.spans.T
        shares = replace(self, smooth=False).shares(values.T, means - self.tie).T
        places = starts + (shares * (ends - starts)).round().astype(int)
        return np.where(places < ends, means + self.errors[places.clip(max=ends - 1)], np.inf)

    def cdfs_at(self, design: Floats, scores: Floats) -> Floats:
        """The one subject's distribution function, a column for each draw."""
        shares = self.shares(self.sign * scores[None], self.means(design) - self.sign * self.tie)
        return np.ascontiguousarray((shares if self.sign > 0 else 1 - shares).T, np.float32)

    def chances(self, scores: Floats, design: Floats, censored: Floats) -> tuple[Floats, Floats]:
        """For each draw and subject: the chance of a lower score, and that of a tie."""
        residuals = self.sign * scores - np.einsum("da,an->dn", self.coefficients, design)
        through = self.shares(residuals, -self.tie)
        under = self.shares(residuals, self.tie) if self.tie else through
        return under if self.sign > 0 else 1 - through, through - under

    def state(self) -> dict[str, Any]:
        rows, sizes = rows_of(self.spans)
        return {**vars(self), "errors": self.errors[rows], "spans": spans_of(sizes)}

    @staticmethod
    def restored(state: Mapping[str, Any]) -> "Shifted":
        errors = np.array(state["errors"], float).ravel()
        spans = valid_spans(state["spans"], errors.size)
        coefficients = np.array(state["coefficients"], float).reshape(len(spans), -1)
        return Shifted(
            coefficients, errors, spans, bool(state["smooth"]), float(state["tie"]), state["sign"]
        )
