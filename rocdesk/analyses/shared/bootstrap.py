"""Bootstrap intervals of an area, as labelled estimates."""

from collections.abc import Sequence

from rocdesk.analyses.framework.writeup import in_sentence
from rocdesk.arrays import Floats
from rocdesk.models.ranks import resampling
from rocdesk.results.tree import Estimate

BOOTSTRAPS = {"percentile": "Percentile", "bca": "BCa"}


def bootstrap_estimates(
    area: float,
    replicates: Floats,
    influences: Floats,
    kinds: Sequence[str],
    level: float,
    name: str = "AUC",
) -> dict[str, Estimate]:
    """One estimate for each of the `BOOTSTRAPS` in `kinds`."""
    found = {}
    for kind in kinds:
        lower, upper = (
            resampling.bca_limits(replicates, area, influences, level)
            if kind == "bca"
            else resampling.percentile_limits(replicates, area, level)
        )
        error = None if lower is None else float(replicates.std(ddof=1))
        found[kind] = Estimate(
            f"{name}, {in_sentence(BOOTSTRAPS[kind])} bootstrap",
            area,
            lower,
            upper,
            level=level,
            standard_error=error,
            method="bca" if kind == "bca" else "percentile",
        )
    return found
