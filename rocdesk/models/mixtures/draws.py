"""Posterior draws of normal mixtures, and the curves that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats, Integers, evenly_spaced
from rocdesk.kernels.mixtures.functionals import mixture_aucs, mixture_cdfs, mixture_rocs
from rocdesk.kernels.mixtures.regressions import atoms_at, subject_cdfs_pdfs
from rocdesk.kernels.mixtures.state import MEAN
from rocdesk.models.core.curves import (
    DISTRIBUTION_DRAWS,
    INNER_FPR,
    ROC_DRAWS,
    Distribution,
    Grid,
    Roc,
    closed_roc,
    posterior_curve,
    summarise_cdfs,
)
from rocdesk.models.core.scale import Scale
from rocdesk.task import Progress, batches, in_parallel

_DRAWS_PER_CALL = 500


@dataclass(frozen=True)
class Mixtures:
    """Each row of `spans` marks off one draw's rows (weight, sd, mean) in `atoms`.

    In a mixture of regressions, coefficients stand for the mean; `at` gives plain mixtures.
    """

    atoms: Floats
    spans: Integers

    @staticmethod
    def stacked(atoms: Floats, sizes: Integers) -> "Mixtures":
        ends = np.cumsum(sizes)
        return Mixtures(atoms, np.column_stack([ends - sizes, ends]))

    @staticmethod
    def joined(parts: Sequence["Mixtures"]) -> "Mixtures":
        starts = np.cumsum([0, *(len(part.atoms) for part in parts[:-1])])
        spans = [part.spans + start for part, start in zip(parts, starts, strict=True)]
        return Mixtures(np.concatenate([part.atoms for part in parts]), np.concatenate(spans))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, draws: Integers | slice) -> "Mixtures":
        """A compact copy of some draws."""
        starts, ends = self.spans[draws].T
        sizes = ends - starts
        rows = np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes)
        return Mixtures.stacked(self.atoms.take(rows, axis=0), sizes)

    def thinned(self, most: int) -> "Mixtures":
        if len(self) <= most:
            return self
        return self[evenly_spaced(len(self), most)]

    def at(self, design: Floats) -> "Mixtures":
        """`design` has one column: the subject whose distribution is wanted."""
        return Mixtures(atoms_at(self.atoms, design), self.spans)

    def oriented(self, sign: int) -> "Mixtures":
        if sign > 0:
            return self
        atoms = self.atoms.copy()
        atoms[:, MEAN] *= -1
        return Mixtures(atoms, self.spans)


def areas(controls: Mixtures, cases: Mixtures, sign: int) -> Floats:
    """Each draw's AUC. `sign` is -1 where lower values indicate disease."""
    higher = mixture_aucs(controls.atoms, controls.spans, cases.atoms, cases.spans)
    return higher if sign > 0 else 1 - higher


def subject_probabilities(
    draws: Mixtures, scores: Floats, design: Floats, censored: Floats
) -> tuple[Floats, Floats, Floats]:
    """For each draw and subject: the chance of a lower score, that of a tie, and the density.

    `censored` is as in `Structure`; any other subject ties with nobody.
    """
    below, densities = subject_cdfs_pdfs(draws.atoms, draws.spans, scores, design)
    mass = np.zeros_like(below)
    if len(censored):
        tied = censored[:, 0].astype(int)
        own = np.ascontiguousarray(design[:, tied])
        low, high = (
            subject_cdfs_pdfs(draws.atoms, draws.spans, ends.clip(-1e100, 1e100), own)[0]
            for ends in censored.T[1:]
        )
        below[:, tied], mass[:, tied] = low, np.maximum(high - low, 1e-12)
    return below, mass, densities


def roc_draws(controls: Mixtures, cases: Mixtures, sign: int) -> tuple[Floats, Floats]:
    """Sensitivities, and cut-offs on the model's scale, on `INNER_FPR`; a column for each draw."""
    controls, cases = controls.oriented(sign), cases.oriented(sign)
    sensitivities, cutoffs = mixture_rocs(
        controls.atoms, controls.spans, cases.atoms, cases.spans, INNER_FPR
    )
    return sensitivities, sign * cutoffs


def summarise_roc(sensitivities: Floats, cutoffs: Floats, scale: Scale, level: float) -> Roc:
    curve = posterior_curve(INNER_FPR, sensitivities, level)
    return closed_roc(curve, scale.typical(cutoffs))


def all_roc_draws(groups: Sequence[Mixtures], sign: int, progress: Progress) -> list[Floats]:
    """As `roc_draws`, on all cores."""
    controls, cases = (group.thinned(ROC_DRAWS) for group in groups)
    parts = in_parallel(
        lambda batch: roc_draws(controls[batch], cases[batch], sign),
        batches(len(cases), _DRAWS_PER_CALL),
        progress,
    )
    return [np.concatenate(each, axis=1) for each in zip(*parts, strict=True)]


def posterior_roc(
    groups: Sequence[Mixtures], sign: int, scale: Scale, level: float, progress: Progress
) -> Roc:
    sensitivities, cutoffs = all_roc_draws(groups, sign, progress)
    return summarise_roc(sensitivities, cutoffs, scale, level)


def posterior_distribution(
    group: Mixtures, scores: Floats, grid: Grid, level: float
) -> Distribution:
    """`scores` are the grid's on the model's scale."""
    return summarise_cdfs(cdf_draws(group, scores), grid, level)


def cdf_draws(group: Mixtures, scores: Floats) -> Floats:
    """A column for each of some evenly spaced draws."""
    group = group.thinned(DISTRIBUTION_DRAWS)
    return mixture_cdfs(group.atoms, group.spans, scores)
