"""The likelihood ratio of standardised markers, from a normal mixture for each group.

The true ratio is the best of all combinations (McIntosh and Pepe, 2002). Each mixture is fitted
by EM, with covariances shrunk towards the pooled one, and grows while its BIC improves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.task import Progress

MOST_COMPONENTS = 5
_MOST_STEPS = 100
_TOLERANCE = 5e-4  # of the log likelihood, for each subject


@dataclass(frozen=True)
class Mixture:
    """A component's `roots` R whiten it: R covariance R' = I."""

    weights: Floats
    means: Floats
    roots: Floats

    def log_parts(self, markers: Floats) -> Floats:
        """Log weight times density, less a constant, by component and subject."""
        whitened = (markers - self.means[:, None]) @ self.roots.mT
        heights = np.log(self.weights) + np.log(self.roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return heights[:, None] - np.einsum("knp,knp->kn", whitened, whitened) / 2


@dataclass(frozen=True)
class Ratio:
    groups: Sequence[Mixture]

    def scores(self, markers: Floats) -> Floats:
        """The log likelihood ratio, rounded so that subjects who are alike stay tied."""
        controls, cases = (np.logaddexp.reduce(each.log_parts(markers)) for each in self.groups)
        return np.round(cases - controls, 9)


@dataclass(frozen=True)
class _Shrinkage:
    """A covariance gets `worth` more subjects with the covariance `target`.

    Each marker is taken to have noise of variance `blur`, or a component would collapse onto a tie.
    """

    target: Floats
    worth: float
    blur: Floats


def _fitted(
    markers: Floats, shares: Floats, prior: _Shrinkage, progress: Progress
) -> tuple[float, Mixture, Floats]:
    """EM from each subject's `shares` in the components: the BIC, the mixture, and new shares."""
    (size, width), components, before = markers.shape, len(shares), -np.inf
    target = prior.worth * prior.target / components ** (2 / width)
    for _ in range(_MOST_STEPS):
        progress.check()
        counts = shares.sum(axis=1) + 1e-9
        means = shares @ markers / counts[:, None]
        centred = markers - means[:, None]
        scatter = (centred * shares[..., None]).mT @ centred + target
        covariances = scatter / (counts + prior.worth)[:, None, None] + np.diag(prior.blur)
        mixture = Mixture(counts / size, means, np.linalg.inv(np.linalg.cholesky(covariances)))
        blurred = np.square(mixture.roots).sum(axis=1) @ prior.blur / 2
        parts = mixture.log_parts(markers) - blurred[:, None]
        totals = np.logaddexp.reduce(parts)
        shares, likelihood = np.exp(parts - totals), totals.sum()
        if components == 1 or likelihood - before < _TOLERANCE * size:
            break
        before = likelihood
    parameters = components * (width + 1) * (width + 2) / 2
    return parameters * np.log(size) - 2 * likelihood, mixture, shares


def _splits(markers: Floats, shares: Floats) -> Iterator[Floats]:
    """Starts with one more component: each in turn, halved where it is widest and flattest."""
    for k, own in enumerate(shares):
        weights = own / (own.sum() + 1e-9)
        centred = markers - weights @ markers
        axes = np.linalg.eigh((centred.T * weights) @ centred)[1]
        views = np.column_stack([centred @ axes[:, ::-1], centred])
        squares = views * views
        kurtoses = (weights @ (squares * squares) + 1e-9) / ((weights @ squares) ** 2 + 1e-12)
        for view in dict.fromkeys([0, int(kurtoses.argmin())]):
            high = views[:, view] > 0
            yield np.vstack([np.delete(shares, k, axis=0), own * high, own * ~high])


def _mixture(markers: Floats, prior: _Shrinkage, progress: Progress) -> Mixture:
    best = _fitted(markers, np.ones((1, len(markers))), prior, progress)
    for _ in range(min(MOST_COMPONENTS, int(len(markers) / prior.worth)) - 1):
        trials = (_fitted(markers, each, prior, progress) for each in _splits(markers, best[2]))
        larger = min(trials, key=lambda trial: trial[0])
        if larger[0] >= best[0]:
            break
        best = larger
    return best[1]


def fit(markers: Floats, is_case: np.ndarray, progress: Progress) -> Ratio:
    size, width = markers.shape
    groups, worth = [markers[is_case == case] for case in (False, True)], 2.0 * width + 2
    centred = np.concatenate([each - each.mean(axis=0) for each in groups])
    within = centred.T @ centred / size
    target = (size * within + width * np.diag(within.diagonal())) / (size + width)
    # A tie that holds the share s of a standard normal has a variance of about s squared.
    ties = [np.unique(column, return_counts=True)[1] / size for column in markers.T]
    prior = _Shrinkage(target, worth, np.array([(each**3).sum() for each in ties]) + 1e-6)
    return Ratio([_mixture(each, prior, progress) for each in groups])
