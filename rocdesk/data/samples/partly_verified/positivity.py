"""Refuses a study in which some kind of subject had no chance of being verified."""

from collections.abc import Sequence

import numpy as np

from rocdesk.data.samples.partly_verified.predictors import Predictor, alike
from rocdesk.data.table.cells import Flags
from rocdesk.data.text.lists import series
from rocdesk.errors import InputError
from rocdesk.results.formats import counted, exact

OR_IGNORE = "To describe the verified alone, set “With no status” (--verification) to “Left out”."
# If so many alike have no status, a model would only guess at theirs.
_MANY, _LARGE_SHARE = 20, 0.25


def _nobody(who: str, count: int, remedy: str = "") -> InputError:
    return InputError(
        f"Nobody with {who} was verified ({counted(int(count), 'subject')}), so nothing shows how "
        f"many of them have the disease. {remedy}{OR_IGNORE}"
    )


def _require_strata(predictors: Sequence[Predictor], is_verified: Flags, remedy: str) -> None:
    first, places, counts = alike(each.steps for each in predictors)
    for empty in np.flatnonzero(np.bincount(places, is_verified) == 0)[:1]:
        who = series(f"{x.name} {x.categories[x.steps[first[empty]]]}" for x in predictors)
        raise _nobody(who, counts[empty], remedy)


def _range(predictor: Predictor, under: int, over: int) -> str:
    """Of the steps between those two, which may lie off either end."""
    sides, sign = ("above", "below")[:: predictor.sign], predictor.sign
    ends = [f"{sides[0]} {exact(sign * predictor.highest[under])}"] if under >= 0 else []
    if over < predictor.size:
        ends.append(f"{sides[1]} {exact(sign * predictor.lowest[over])}")
    return f"{predictor.name} {series(ends)}"


def _require_no_gap(predictor: Predictor, is_verified: Flags) -> None:
    """A grade matters whatever its share of the subjects."""
    seen = np.flatnonzero(np.bincount(predictor.steps, is_verified))
    bounds = np.array([-1, *seen, predictor.size])
    below = np.append(0, np.bincount(predictor.steps, minlength=predictor.size).cumsum())
    between = below[bounds[1:]] - below[bounds[:-1] + 1]
    widest, share = between.argmax(), 0 if predictor.has_few_steps else _LARGE_SHARE
    if between[widest] >= max(_MANY, share * is_verified.size):
        raise _nobody(_range(predictor, *bounds[widest : widest + 2]), between[widest])


def _require_mildest(predictors: Sequence[Predictor], is_verified: Flags) -> None:
    """Finds a study that verified a subject only if some test was positive.

    A box grows from the corner where all are mild until each side meets a verified subject.
    """
    ranks = np.array([np.append(0, np.bincount(x.steps).cumsum())[x.steps] for x in predictors])
    inside, sides = ranks < ranks[:, is_verified].max(axis=0).min(), []
    for place, each in enumerate(predictors):
        inside[place] = True
        bound = each.steps[inside.all(axis=0) & is_verified].min(initial=each.size)
        inside[place] = each.steps < bound
        sides += [_range(each, -1, bound)] if bound < each.size else []
    if (count := inside.all(axis=0).sum()) >= max(_MANY, _LARGE_SHARE * is_verified.size):
        raise _nobody(series(sides), count)


def require_positivity(
    markers: Sequence[Predictor], covariates: Sequence[Predictor], is_verified: Flags
) -> None:
    remedy = "Merge categories, or use fewer covariates (--verification-covariate). "
    for predictors, own in ((markers, ""), (covariates, remedy)):
        for each in predictors:
            if each.categories:
                _require_strata([each], is_verified, own)
            else:
                _require_no_gap(each, is_verified)
    if all(each.categories for each in (*markers, *covariates)):
        _require_strata([*markers, *covariates], is_verified, remedy)
    elif len(markers) > 1:
        _require_mildest(markers, is_verified)
