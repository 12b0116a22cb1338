"""How a model declines data that it cannot fit. analyses/framework/refusals.py has the words."""

from typing import Literal

Cause = Literal[
    "few-draws",
    "overflow",
    "many-components",
    "binormal-constant",
    "trinormal-constant",
    "box-cox-not-positive",
    "risks-separated",
    "risks-falling",
    "few-covariate-values",
    "many-coefficients",
    "few-subjects-for-terms",
    "collinear",
    "no-scatter",
    "many-for-trees",
    "kernel-constant",
    "one-sided-reference",
    "reference-from-marker",
    "against-direction",
    "unidentified",
    "unidentified-reference",
    "classes-unidentified",
    "populations-alike",
    "no-mass",
    "no-limits-given",
    "limits-reversed",
    "limits-unused",
    "not-positive",
    "negative",
    "below-limit",
    "above-limit",
    "not-counts",
    "huge-counts",
    "both-constant",
    "few-subjects",
    "group-constant",
    "group-at-limit",
    "auc-out-of-reach",
]


class Refusal(Exception):
    """`facts` are the names and numbers that its message quotes."""

    def __init__(self, cause: Cause, **facts: str | float) -> None:
        super().__init__(cause)
        self.cause, self.facts = cause, facts
