"""Panels of markers whose best combination is known."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rocdesk.data.table.table import Table


def _shifted(shifts, correlation):
    def latent(case, rng):
        own, shared = rng.standard_normal((case.size, len(shifts))), rng.standard_normal(case.size)
        return (
            (1 - correlation) ** 0.5 * own
            + correlation**0.5 * shared[:, None]
            + np.outer(case, shifts)
        )

    return latent


def _two_subtypes(case, rng):
    """Both markers are raised in some cases and lowered in the others."""
    side = np.where(rng.random(case.size) < 0.7, 1.5, -2.5)
    return rng.standard_normal((case.size, 2)) + (case * side)[:, None]


def _subtype_score(z):
    total = z.sum(axis=1)
    return np.logaddexp(np.log(0.7) + 1.5 * total - 1.5**2, np.log(0.3) - 2.5 * total - 2.5**2)


@dataclass(frozen=True)
class Panel:
    """`best` is the likelihood ratio of the `latent` values, up to a rising function."""

    controls: int
    cases: int
    latent: object
    best: object
    observe: object = lambda z: np.exp(1.5 * z)

    def draw(self, rng, controls=None, cases=None):
        """Values, who is a case, and the best score."""
        is_case = np.repeat([False, True], [controls or self.controls, cases or self.cases])
        z = self.latent(is_case, rng)
        return self.observe(z), is_case, self.best(z)

    def table(self, rng, controls=None, cases=None):
        """The table, and the options that name its columns."""
        values, is_case, _ = self.draw(rng, controls, cases)
        names = [f"m{i + 1}" for i in range(values.shape[1])]
        frame = pd.DataFrame(values, columns=names).assign(status=is_case.astype(int))
        return Table("simulated", frame), {"marker": names, "status": "status"}


def _normal(controls, cases, shifts, correlation):
    covariance = correlation + (1 - correlation) * np.eye(len(shifts))
    weights = np.linalg.solve(covariance, shifts)
    return Panel(controls, cases, _shifted(shifts, correlation), lambda z: z @ weights)


def _coarse(z):
    """Yes or no, four grades, and mostly zeros."""
    return np.column_stack([z[:, 0] > 0.5, z[:, 1].round().clip(0, 3), np.expm1(z[:, 2]).clip(0)])


PANELS = {
    "5 noise markers": _normal(60, 40, [0.0] * 5, 0.0),
    "4 log-normal markers": _normal(60, 40, [1.0, 0.8, 0.5, -0.3], 0.3),
    "3 strong markers": _normal(60, 40, [2.0, 1.5, 1.0], 0.1),
    "30 markers, 15 cases": _normal(85, 15, [0.8] * 5 + [0.0] * 25, 0.1),
    "2 markers, two subtypes": Panel(100, 100, _two_subtypes, _subtype_score, np.asarray),
    "6 equally weak markers": _normal(50, 50, [0.4] * 6, 0.1),
    "3 coarse markers": replace(_normal(150, 30, [0.8] * 3, 0.2), observe=_coarse),
    "3 markers, few subjects": _normal(12, 10, [1.0, 0.5, 0.0], 0.2),
    "2 markers that tell by their ratio": _normal(60, 40, [0.06, 0.0], 0.999),
}
