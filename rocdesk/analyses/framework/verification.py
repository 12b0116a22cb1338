"""What becomes of subjects with no status: a correction, or a result that says whom it is about."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.data.samples.partly_verified.positivity import OR_IGNORE
from rocdesk.data.samples.partly_verified.predictors import plain_values
from rocdesk.data.samples.partly_verified.sample import Grading, PartlyVerified, VerificationRoles
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import split_list
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import InputError
from rocdesk.models.verification.dependence import dependence_p
from rocdesk.options import Option, as_tuple, declared
from rocdesk.results import formats, tree, vocabulary
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Note, Result, Suggestion
from rocdesk.task import Progress

FEWEST_MISSING, CLEAR_P = 5, 0.01
_QUICK_SUBJECTS = 20_000
_HARMLESS_SHARE = 0.05
_UNDONE = re.compile(
    r"(not|un|non)[\W_]*(done|verified|performed|tested|assessed|known|available|biopsied)"
    r"|no[\W_]*(biopsy|reference.*|verification)|n\W?d\W?|pending|refused|declined|missing|lost.*",
    re.IGNORECASE,
)
_ALWAYS = ("marker", "status", "positive", "negative", "direction", "prevalence", "level", "seed")


class Correction(NamedTuple):
    """How an analysis runs on a `PartlyVerified`. Other options must have their defaults."""

    grade: Grading
    run: Callable[[Any, Any, Progress], Result]
    honours: Collection[str] = ()

    def obstacle(self, options: Any) -> Option | None:
        own = {*_ALWAYS, *self.honours, *(each.name for each in declared(VerificationRoles))}
        others = (x for x in declared(options.__class__) if not (x.name in own or x.project_wide))
        return next((x for x in others if getattr(options, x.name) != x.default), None)


@dataclass(frozen=True)
class Selection:
    """Evidence that `marker` decided who has a status."""

    marker: str
    p: float

    @property
    def text(self) -> str:
        return (
            f"Whether a subject was verified depended on {vocabulary.label(self.marker)} "
            f"({formats.p_clause(self.p)})."
        )


def selection(table: Table, status: str | None, markers: Sequence[str]) -> Selection | None:
    """Only where it is clear. The p allows for the number of markers."""
    if not (status and markers):
        return None
    is_missing, found = table.categories(table.find(status))[0] < 0, []
    for marker in map(table.find, markers if is_missing.any() else ()):
        values = plain_values(table, marker)
        tested = ~np.isnan(values)
        if (is_missing & tested).sum() >= FEWEST_MISSING:
            p = len(markers) * dependence_p(values[tested], is_missing[tested])
            found.append(Selection(marker, p))
    return min((x for x in found if x.p < CLEAR_P), key=lambda x: x.p, default=None)


def with_undone_missing(table: Table, options: Any) -> Table:
    """A status such as “not done” is a missing one, once the user has put it in no class."""
    sides = [as_tuple(getattr(options, side, None)) for side in ("positive", "negative")]
    order = split_list(getattr(options, "order", None) or "")
    if not ((status := getattr(options, "status", None)) and (all(sides) or order)):
        return table
    column = table.column(table.find(status))
    named = {category_key(column.labels.label_of(x)) for x in (*sides[0], *sides[1], *order)}
    undone = [
        x for x in column.categories[1] if _UNDONE.fullmatch(x) and category_key(x) not in named
    ]
    return table.with_settings(column.name, missing=(*column.missing, *undone)) if undone else table


def require_fair_exclusions(table: Table, options: Any) -> None:
    """The correction is for those who have every marker and covariate. They must stand for all."""
    given = (*as_tuple(options.marker), *options.verification_covariate)
    columns = {name: plain_values(table, name) for name in map(table.find, given)}
    gaps = {name: np.isnan(values) for name, values in columns.items()}
    status, tested = table.find(options.status), ~np.all([*gaps.values()], axis=0)
    is_dropped = np.any([*gaps.values()], axis=0) & tested
    if is_dropped.sum() < max(FEWEST_MISSING, _HARMLESS_SHARE * tested.sum()):
        return
    causes = {f"“{name}”": values for name, values in columns.items()}
    causes["who was verified"] = np.where(tested, table.categories(status)[0] < 0, np.nan)
    for cause, values in causes.items():
        seen = ~np.isnan(values)
        if len(causes) * dependence_p(values[seen], is_dropped[seen]) < CLEAR_P:
            worst = max(gaps, key=lambda name: (gaps[name] & seen).sum())
            raise InputError(
                f"“{worst}” is missing in {gaps[worst].sum():,} subjects, and that depends on "
                f"{cause}, so a correction in the others would still be biased. Leave “{worst}” "
                f"out. {OR_IGNORE}",
                column=worst,
            )


def is_wanted(correction: Correction, options: Any, found: Selection | None) -> bool:
    obstacle = correction.obstacle(options)
    if obstacle and options.asks_correction:
        raise InputError(
            f"“{obstacle.label}” ({obstacle.flag}) cannot be combined with the correction for "
            "unverified subjects (--verification). Put one of them back to its default."
        )
    return options.asks_correction or bool(
        found and options.verification == "auto" and not obstacle
    )


def is_quick(sample: PartlyVerified[Any], options: Any) -> bool:
    """One predictor has few steps, however many the subjects."""
    others = len(sample.predictors) - 1 + (sample.weights is not None)
    return sample.classes.size * others <= _QUICK_SUBJECTS


def _advice(correction: Correction | None, options: Any) -> tuple[str, Suggestion | None]:
    if correction is None:
        return "The empirical curve, cut-offs, surface and yes/no test can correct for it.", None
    changes: dict[str, object] = {"verification": "corrected"}
    if obstacle := correction.obstacle(options):
        text = f"The correction cannot be combined with “{obstacle.label}”."
        return text, Suggestion("Correct without it", changes | {obstacle.name: None})
    return "", Suggestion("Correct for it", changes)


def _marked(block: Block) -> Block:
    """A table or a figure may be copied without the rest of its result."""
    text = "Verified subjects only."
    if isinstance(block, tree.Table):
        return replace(block, note=f"{text} {block.note}".strip())
    return (
        replace(block, caption=f"{text} {block.caption}".strip())
        if isinstance(block, Figure)
        else block
    )


def of_the_verified(
    result: Result, found: Selection, correction: Correction | None, options: Any
) -> Result:
    """An uncorrected result, worded so that it cannot be taken for the test's accuracy."""
    caution = (
        f"{found.text} The estimates describe the verified subjects alone, and are biased as "
        "estimates of accuracy in all who were tested."
    )
    advice, offer = _advice(correction, options)
    estimates = dict(result.estimates)
    if key := result.headline:
        own = estimates[key]
        text = own.text and f"Verified only: {writeup.in_sentence(own.text)}"
        estimates[key] = replace(
            own, label=f"Verified-only {writeup.in_sentence(own.label)}", text=text
        )
    return replace(
        result,
        title=f"{result.title}, in verified subjects only",
        summary=f"This is not corrected for verification bias. {result.summary}",
        estimates=estimates,
        sections=[replace(x, blocks=list(map(_marked, x.blocks))) for x in result.sections],
        warnings=[Note(f"{caution} {advice}".strip(), offer), *result.warnings],
        findings=writeup.paragraph(caution, result.findings),
    )
