"""Beta priors from what a user believes about a proportion."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

SURE = 0.95


@dataclass(frozen=True)
class Belief:
    """Most likely `mode`, and 95% sure to be on the mode's side of `bound`."""

    mode: float
    bound: float

    @property
    def shapes(self) -> tuple[float, float] | None:
        """The most concentrated beta distribution that says so, if any does."""
        from scipy.optimize import brentq  # slow to import

        def excess(log_weight: float) -> float:
            weight = np.exp(log_weight)
            below = betainc(1 + weight * self.mode, 1 + weight * (1 - self.mode), self.bound)
            return float(below if self.bound > self.mode else 1 - below) - SURE

        grid = np.linspace(-8, 16, 97)
        short = [index for index, each in enumerate(grid) if excess(each) < 0]
        if not short or short[-1] == grid.size - 1:
            return None
        weight = float(np.exp(brentq(excess, grid[short[-1]], grid[short[-1] + 1])))
        return 1 + weight * self.mode, 1 + weight * (1 - self.mode)

    def __str__(self) -> str:
        side = "below" if self.bound > self.mode else "above"
        return f"most likely {100 * self.mode:g}%, {SURE:.0%} sure {side} {100 * self.bound:g}%"


def beta_shapes(belief: Belief | None) -> tuple[float, float]:
    """Uniform where nothing is believed."""
    return (belief and belief.shapes) or (1.0, 1.0)
