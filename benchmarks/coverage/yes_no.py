"""Coverage for yes/no tests: comparisons, agreement, verification and latent classes.

python -m benchmarks.coverage.yes_no TASK [DATA SETS A ROW]

A task is compare, agreement, verified, curves, surface, latent or dependent. Each line gives a
population, and then each estimate's coverage of its true value.
"""

import sys
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri
from scipy.stats import multivariate_normal

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.results.figures import Band, Figure

SIZES = (20, 50, 150, 500)


def row(label, sets, name, draw, truth, **values):
    """`truth` is by key, or gives that for a result. Refusals are counted, and then left out."""
    rng, covered, seen, refused, unconverged = np.random.default_rng(21), Counter(), Counter(), 0, 0
    for _ in range(sets):
        try:
            result = ANALYSES[name].job(Table("simulated", draw(rng)), values).run()
        except InputError:
            refused += 1
            continue
        unconverged += result.details.get("converged") is False
        for key, value in (truth(result) if callable(truth) else truth).items():
            lower, upper = limits(result, key)
            if lower is not None:
                seen[key] += 1
                covered[key] += lower - 1e-9 <= value <= upper + 1e-9
    shares = "  ".join(f"{key} {covered[key] / count:.3f}" for key, count in seen.items())
    print(f"{label}: {shares}  [refused {refused}, unconverged {unconverged}]", flush=True)


def limits(result, key):
    """A key that is a number stands for the curve's band at that false positive rate."""
    if isinstance(key, float):
        figure = next(x for x in result.sections[0].blocks if isinstance(x, Figure))
        band = next(mark for mark in figure.marks if isinstance(mark, Band))
        return np.interp(key, band.x, band.lower), np.interp(key, band.x, band.upper)
    each = result.estimates[key]
    if key.startswith("cutoff"):
        return (
            -np.inf if each.lower is None else each.lower,
            np.inf if each.upper is None else each.upper,
        )
    return each.lower, each.upper


def results(chances, correlation, size, rng):
    """A row for each test. They share a normal effect."""
    noise = correlation**0.5 * rng.normal(size=size)
    noise = noise + (1 - correlation) ** 0.5 * rng.normal(size=(len(chances), size))
    return (noise < ndtri(chances)[:, None]).astype(int)


def study(sensitivities, specificities, correlation, cases, controls, rng):
    groups = [
        results(np.array(sensitivities), correlation, cases, rng),
        results(1 - np.array(specificities), correlation, controls, rng),
    ]
    frame = pd.DataFrame(dict(zip("abcde", np.hstack(groups), strict=False)))
    return frame.assign(status=np.repeat([1, 0], [cases, controls]))


def compare(sets):
    rates = [((0.8, 0.7), (0.75, 0.85)), ((0.98, 0.9), (0.9, 0.98)), ((0.98, 0.98), (0.98, 0.98))]
    designs = [(0.0, 0.5), (0.7, 0.5), ("unpaired", 0.5), (0.7, 0.01)]
    for size, (hits, clears), (design, ill) in product(SIZES, rates, designs):
        hits, clears = np.array(hits), np.array(clears)
        values = {"sensitivity": hits, "specificity": clears}
        values["ppv"] = ill * hits / (ill * hits + (1 - ill) * (1 - clears))
        values["npv"] = (1 - ill) * clears / ((1 - ill) * clears + ill * (1 - hits))
        truth = {f"{name}_difference": x[0] - x[1] for name, x in values.items()}
        values |= {"lr_positive": hits / (1 - clears), "lr_negative": (1 - hits) / clears}
        truth |= {f"{name}_ratio": x[0] / x[1] for name, x in values.items() if "pv" not in name}

        def draw(rng, hits=hits, clears=clears, size=size, design=design):
            if design != "unpaired":
                return study(hits, clears, design, size, size, rng)
            first, second = (study(hits, clears, 0, size, size, rng) for _ in range(2))
            return pd.concat([first.drop(columns="b"), second.drop(columns="a")], ignore_index=True)

        options = {"marker": ["a", "b"], "status": "status", "prevalence": ill}
        row(
            f"{size} {hits} {clears} {design} {ill}", sets, "compare-yes-no", draw, truth, **options
        )


def agreement(sets):
    def table(cuts, correlation):
        law = multivariate_normal(cov=[[1, correlation], [correlation, 1]])
        edges = [-8, *cuts, 8]
        return np.diff(np.diff([[law.cdf([x, y]) for y in edges] for x in edges], axis=0)).clip(
            min=0
        )

    shapes = [
        ([0], 0.0),
        ([0], 0.8),
        ([0], 0.998),
        ([1], 0.9),
        ([-0.7, 0, 0.7], 0.5),
        ([-0.7, 0, 0.7], 0.98),
        (list(np.linspace(-1.3, 1.3, 9)), 0.97),
    ]
    for size, (cuts, correlation) in product(SIZES, shapes):
        shares = table(cuts, correlation)
        steps, truth = np.abs(np.subtract.outer(*[range(len(shares))] * 2)), {}
        for power, key in enumerate(
            ["kappa", "kappa_linear", "kappa_quadratic"][: 3 if cuts[1:] else 1]
        ):
            weights = (steps > 0) * steps**power
            truth[key] = 1 - (weights * shares).sum() / (shares.sum(1) @ weights @ shares.sum(0))
        truth["overall_agreement"] = shares.trace()

        def draw(rng, shares=shares, size=size):
            cells = rng.choice(shares.size, 2 * size, p=shares.ravel() / shares.sum())
            return pd.DataFrame({"a": cells // len(shares), "b": cells % len(shares)})

        options = {"marker": ["a", "b"], "scale": "ratings" if cuts[1:] else "yes-no"}
        row(
            f"{2 * size} {len(shares)} {cuts[0]} {correlation}",
            sets,
            "agreement",
            draw,
            truth,
            **options,
        )


def hidden(frame, chances, rng):
    return frame.assign(status=frame.status.where(rng.random(len(frame)) < chances))


def verified(sets):
    rates, chances = [(0.8, 0.75), (0.98, 0.9), (0.9, 0.98)], [(0.4, 0.8), (0.15, 1.0)]
    for size, (hit, clear), by_result in product(SIZES, rates, chances):

        def draw(rng, size=size, hit=hit, clear=clear, by_result=by_result):
            cases = rng.binomial(2 * size, 0.5)
            frame = study([hit], [clear], 0, cases, 2 * size - cases, rng)
            return hidden(frame, np.array(by_result)[frame.a], rng)

        truth = {"sensitivity": hit, "specificity": clear, "lr_positive": hit / (1 - clear)}
        truth |= {"lr_negative": (1 - hit) / clear, "ppv": hit / (hit + 1 - clear)}
        truth |= {"npv": clear / (clear + 1 - hit)}
        options = {
            "marker": "a",
            "status": "status",
            "design": "cohort",
            "verification": "corrected",
        }
        row(f"{size} {hit} {clear} {by_result}", sets, "yes-no", draw, truth, **options)


SELECTIONS = {
    "gradual": lambda z: expit(z - 0.3),
    "threshold": lambda z: np.where(z > 0.8, 0.95, 0.25),
}


def marker_study(means, size, is_skewed, selection, rng):
    status = rng.integers(len(means), size=len(means) * size)
    scores = np.array(means)[status] + rng.normal(size=status.size)
    frame = pd.DataFrame({"a": np.exp(scores) if is_skewed else scores, "status": status})
    return hidden(frame, SELECTIONS[selection](scores), rng)


def curves(sets):
    for size, gap, (is_skewed, selection) in product(
        SIZES, (1.0, 2.9), [(False, "gradual"), (True, "threshold")]
    ):
        cutoff = np.exp(gap / 2) if is_skewed else gap / 2
        truth = {"auc[a]": ndtr(gap / 2**0.5), "sensitivity[a]": ndtr(gap / 2)}
        truth |= {"specificity[a]": ndtr(gap / 2)} | {x: ndtr(gap + ndtri(x)) for x in (0.1, 0.3)}

        def draw(rng, population=((0, gap), size, is_skewed, selection)):
            return marker_study(*population, rng)

        options = {
            "marker": "a",
            "status": "status",
            "verification": "corrected",
            "replicates": 500,
        }
        row(
            f"{size} {gap} {selection}",
            sets,
            "accuracy",
            draw,
            truth,
            cutoff=str(cutoff),
            **options,
        )
        best = {"cutoff": gap / 2, "cutoff[corner]": gap / 2}
        best |= {"cutoff[rule_out]": gap - ndtri(0.9), "cutoff[rule_in]": ndtri(0.9)}
        truth = {key: np.exp(x) if is_skewed else x for key, x in best.items()}
        row("   chosen", sets, "cutoffs", draw, truth, **options)


def surface(sets):
    grid = np.linspace(-8, 8, 2001)
    for size, gap, (is_skewed, selection) in product(
        SIZES, (1.0, 2.5), [(False, "gradual"), (True, "threshold")]
    ):
        density = np.exp(-(grid**2) / 2)
        truth = {"vus": np.average(ndtr(grid + gap) * ndtr(gap - grid), weights=density)}
        truth |= dict.fromkeys(["auc[0,1]", "auc[1,2]"], ndtr(gap / 2**0.5))
        for key, best in (("cutoff[0,1]", gap / 2), ("cutoff[1,2]", 1.5 * gap)):
            truth[key] = np.exp(best) if is_skewed else best

        def draw(rng, population=((0, gap, 2 * gap), size, is_skewed, selection)):
            return marker_study(*population, rng)

        options = {"marker": "a", "status": "status", "verification": "corrected", "draws": 300}
        row(f"{size} {gap} {selection}", sets, "surface", draw, truth, **options)


# Sensitivities, specificities, the correlation of the tests, and each population's prevalence.
INDEPENDENT = [
    ("three tests", (0.9, 0.8, 0.7), (0.8, 0.9, 0.95), 0, [0.5]),
    ("rates to 0.98", (0.98, 0.98, 0.9), (0.98, 0.9, 0.98), 0, [0.5]),
    ("two populations", (0.9, 0.75), (0.85, 0.98), 0, [0.15, 0.75]),
]
DEPENDENT = [("dependent", (0.9, 0.8, 0.85, 0.75, 0.9), (0.9, 0.95, 0.85, 0.9, 0.8), 0.3, [0.5])]


def latent(sets, designs=INDEPENDENT):
    for (label, hits, clears, correlation, prevalences), size in product(designs, SIZES):
        names = list("abcde"[: len(hits)])
        truth = {
            f"prevalence[{i}]" if prevalences[1:] else "prevalence": x
            for i, x in enumerate(prevalences)
        }
        truth |= {f"sensitivity[{name}]": x for name, x in zip(names, hits, strict=True)}
        truth |= {f"specificity[{name}]": x for name, x in zip(names, clears, strict=True)}

        def draw(rng, tests=(hits, clears, correlation), prevalences=prevalences, size=2 * size):
            cases = rng.binomial(size, prevalences)
            parts = [study(*tests, x, size - x, rng).assign(place=i) for i, x in enumerate(cases)]
            return pd.concat(parts, ignore_index=True)

        options = (
            {"group": "place"} if prevalences[1:] else {"dependent": names if correlation else []}
        )
        row(f"{label} {size}", sets, "latent-class", draw, truth, marker=names, **options)


def dependent(sets):
    latent(sets, DEPENDENT)


if __name__ == "__main__":
    tasks = (compare, agreement, verified, curves, surface, latent, dependent)
    {x.__name__: x for x in tasks}[sys.argv[1]](int(sys.argv[2]) if sys.argv[2:] else 400)
