"""Manuscript sentences on empirical areas and their intervals."""

from collections.abc import Mapping

from rocdesk.analyses.framework import writeup
from rocdesk.data.text.lists import series
from rocdesk.models.core.spans import Span
from rocdesk.results import formats
from rocdesk.results.tree import Estimate, Interval

SCORE = "Newcombe's score interval (Newcombe, 2006)"
ESTIMATED = (
    f"The {writeup.AUC} was estimated from the empirical curve, with a tie between a case and a "
    "control counting one half."
)
TWO_SIDED = "The test against an AUC of 0.5 was two-sided."
_BOOTSTRAPS = {"percentile": "percentile", "bca": "BCa"}
_SPELT_OUT = {"percentile": "percentile", "bca": "bias-corrected accelerated (BCa)"}


def _resampled(estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    found = {kind: estimates.get(f"auc_{kind}") for kind in _BOOTSTRAPS}
    return {kind: each for kind, each in found.items() if each and each.lower is not None}


def bootstrap(estimates: Mapping[str, Estimate], replicates: int, units: str) -> str:
    """Names only the intervals that exist: resamples that do not vary give none."""
    kinds = list(_resampled(estimates))
    if not kinds:
        return ""
    citation = "Efron, 1987" if "bca" in kinds else "Efron, 1979"
    names = series(_SPELT_OUT[kind] for kind in kinds)
    return writeup.sentence(
        f"{names} bootstrap intervals ({citation}) were also computed, from {replicates:,} "
        f"resamples of {units}"
    )


def bootstrap_findings(estimates: Mapping[str, Estimate]) -> str:
    found = [
        f"{formats.cell(Interval(each.lower, each.upper))} ({_BOOTSTRAPS[kind]})"
        for kind, each in _resampled(estimates).items()
    ]
    return f"The AUC's bootstrap confidence limits were {series(found)}." if found else ""


def partial_area(span: Span) -> str:
    return (
        f"The partial AUC was taken over {writeup.span_text(span)}, and is also given on "
        "McClish's scale, on which 0.5 is chance and 1 is perfect (McClish, 1989)."
    )
