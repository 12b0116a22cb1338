"""Sentences on a derivation and a validation set."""

from typing import Any

from rocdesk.analyses.framework import writeup
from rocdesk.data.samples.sets import Sets


def methods(sets: Sets[Any], frozen: str) -> str:
    """`frozen` starts a sentence, as "The cut-offs were" does."""
    if sets.validation is None:
        return ""
    return writeup.paragraph(
        sets.source,
        f"{frozen} taken from the derivation set alone, and applied to the validation set "
        "unchanged.",
    )


def included(sets: Sets[Any]) -> str:
    if sets.validation is None:
        return writeup.included(sets.n)
    own, other = (
        f"{n['cases'] + n['controls']:,} ({writeup.group_sizes(n['cases'], n['controls'])})"
        for n in (sets.derivation.n, sets.validation.n)
    )
    return writeup.paragraph(
        writeup.included(sets.n), f"The derivation set had {own}, and the validation set {other}."
    )
