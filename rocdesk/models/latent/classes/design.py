"""The latent class model of a study, and whether its data and priors can identify it."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.special import chdtrc

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.latent_classes import MOST_CORRELATION, Model, class_chances
from rocdesk.models.refusal import Refusal

# A prior says something if it is worth more subjects than this.
_VAGUE_WEIGHT = 3
_STEP, _NO_SLOPE = 1e-5, 1e-8
_ALIKE_P = 0.05


def all_patterns(tests: int) -> Integers:
    """Row k has the binary digits of k."""
    return np.array(list(product((0, 1), repeat=tests)))


@dataclass(frozen=True)
class Design:
    """`counts` are by population and by row of `all_patterns`. `shapes` are as in `Model`.

    There are no `correlations`, or one for both classes, or the cases' and then the controls'.
    """

    counts: Integers
    shapes: Floats
    dependent: Integers
    correlations: int = 0

    @property
    def populations(self) -> int:
        return len(self.counts)

    @property
    def tests(self) -> int:
        return self.dependent.size

    @property
    def is_vague(self) -> Floats:
        return self.shapes.sum(axis=1) <= _VAGUE_WEIGHT

    @property
    def is_saturated(self) -> bool:
        """With as many unknowns as free counts, a good fit is no evidence for the model."""
        return len(self.shapes) >= self.counts.size - self.populations

    def model(self, observed_only: bool = True) -> Model:
        kept = self.counts.any(axis=0) | (not observed_only)
        counts = np.ascontiguousarray(self.counts[:, kept], float)
        patterns, dependent = all_patterns(self.tests)[kept], self.dependent.astype(np.int64)
        shapes = np.ascontiguousarray(self.shapes, float)
        return Model(patterns, counts, dependent, self.correlations, shapes)

    def values(self, shares: Floats) -> Floats:
        """The parameters, from the shares that their priors are about, along the last axis."""
        scale = np.ones(len(self.shapes))
        scale[scale.size - self.correlations :] = MOST_CORRELATION
        return shares * scale

    def joint_chances(self, points: Floats) -> Floats:
        """Of each class together with each pattern: by point, population, class and pattern."""
        prevalences = np.sin(points[:, : self.populations, None] + [np.pi / 2, 0]) ** 2
        found = class_chances(np.ascontiguousarray(points), self.model(observed_only=False))
        return prevalences[..., None] * found[:, None]

    def slopes(self, point: Floats) -> Floats:
        """Of each population's chance of each pattern, with a row for each parameter."""
        steps = _STEP * np.eye(point.size)
        up, down = (self.joint_chances(point + way * steps).sum(axis=2) for way in (1, -1))
        return (up - down).reshape(point.size, -1) / (2 * _STEP)

    def shortfall(self, free: Floats) -> int:
        """How many of the `free` parameters no amount of data would fix (Jones et al., 2010).

        It is the rank that the slopes lack at a point with no two values alike.
        """
        point = np.random.default_rng(0).uniform(0.9, 1.3, len(self.shapes))
        point[: self.populations] = np.linspace(0.5, 1.0, self.populations)
        rank = np.linalg.matrix_rank(self.slopes(point)[free], _NO_SLOPE) if free.any() else 0
        return int(free.sum() - rank)

    def pooled(self) -> "Design":
        """As one population, with the strongest of their priors."""
        strongest = self.shapes[: self.populations].sum(axis=1).argmax()
        shapes = np.vstack([self.shapes[strongest], self.shapes[self.populations :]])
        return replace(self, counts=self.counts.sum(axis=0, keepdims=True), shapes=shapes)

    def difference_p(self) -> float:
        """Pearson's test that the populations have the same results."""
        counts = self.counts[:, self.counts.any(axis=0)]
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
        return (
            float(chdtrc(freedom, ((counts - expected) ** 2 / expected).sum())) if freedom else 1.0
        )

    def require_identified(self) -> None:
        if lacking := self.shortfall(self.is_vague):
            raise Refusal(
                "classes-unidentified",
                tests=self.tests,
                unknowns=len(self.shapes),
                lacking=lacking,
                one_population=self.populations == 1,
                with_dependence=bool(self.correlations),
            )
        pooled = self.pooled()
        if (lacking := pooled.shortfall(pooled.is_vague)) and self.difference_p() > _ALIKE_P:
            raise Refusal("populations-alike", p=round(self.difference_p(), 2), lacking=lacking)
