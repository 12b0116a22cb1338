"""The cut-off that can be dragged along the ROC curve or the dot plot."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared.figures.dots import dot_remarks, dot_rows
from rocdesk.analyses.shared.figures.roc import marker_axis, marker_grid, roc_figure
from rocdesk.analyses.shared.rules import tables, wording
from rocdesk.arrays import Integers
from rocdesk.models.core.curves import Grid
from rocdesk.models.decisions.rules import Rules, positives
from rocdesk.models.intervals.proportions import Prevalence
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Axis, Figure, Handle, Line, Mark, Points
from rocdesk.results.tree import Explorer, Note, Stepper, Suggestion, Table

CONTROL = "Cut-off"
_MOST_STEPS = 1000
_DRAG = "Drag it to try another."


def _figures(state: Mapping[str, Any], index: int) -> list[Figure]:
    fpr, sensitivity = state["fpr"], state["sensitivity"]
    frame = roc_figure("cutoff-roc", "ROC curve", "", {}, "The dot marks the cut-off.")
    curve: list[Mark] = [
        *frame.marks,
        Line(state["curve_fpr"], state["curve_sensitivity"], is_summary=True),
        Handle(CONTROL, index, fpr, sensitivity),
    ]
    grid = Grid(state["range"], state["log"])
    dots: list[Mark] = [Points(state[f"dots{g}"], state[f"heights{g}"], style=g) for g in range(2)]
    dots.append(Handle(CONTROL, index, np.clip(state["cutoffs"], *grid.values)))
    rows = Axis("", (-0.5, 1.5), categories=vocabulary.groups())
    return [
        replace(frame, marks=curve, hint=_DRAG),
        Figure(
            "cutoff-dots",
            "Dot plot",
            marker_axis(state["marker"], grid),
            rows,
            dots,
            state["caption"],
            square=True,
            hint=_DRAG,
        ),
    ]


def explore(state: Mapping[str, Any], values: Mapping[str, Any]) -> list[Figure | Table | Note]:
    index = int(values[CONTROL])
    measures = {name: state[f"measure_{name}"] for name in state["measures"]}
    estimates = tables.estimates_at(measures, index, state["level"], state["methods"])
    rule = wording.rule_text(
        state["marker"],
        state["sign"],
        state["cutoffs"][index],
        state["looser"][index],
        state["levels"],
    )
    false, found = state["positives"][:, index].tolist()
    rates = (
        f"{name} {formats.rate(estimates[name].estimate or 0)}"
        for name in ("sensitivity", "specificity")
    )
    cutoff, keep = float(state["cutoffs"][index]), None
    if np.isfinite(cutoff):
        if not state["levels"]:
            cutoff = float(formats.cutoff(cutoff, state["looser"][index]))
        keep = Suggestion("Report this cut-off", {"chosen_cutoff": cutoff})
    return [
        Note(f"{rule}: {', '.join(rates)}.", keep),
        *_figures(state, index),
        tables.counts_table(found, false, state["cases"], state["controls"]),
        tables.measures_table("Accuracy of this rule", estimates, state["note"]),
    ]


def explorer(rules: Rules, chosen: Integers, prevalence: Prevalence, level: float) -> Explorer:
    """It starts at the first of the corners `chosen`, and can reach all of them."""
    sample, grid = rules.sample, marker_grid(rules.sample)
    drawn = rules.spread(_MOST_STEPS, chosen)
    # Steps run from the lowest cut-off to the highest, as the dot plot does.
    steps = drawn[np.isfinite(rules.cutoffs[drawn]) | (drawn == chosen[0])][:: -sample.sign]
    cutoffs = rules.cutoffs[steps]
    measures = rules.measures(steps, prevalence, level, overall=True)
    remarks = dot_remarks(sample.groups, grid, sample.levels, "group")
    state: dict[str, Any] = {f"measure_{name}": each for name, each in measures.items()}
    for group, dots in enumerate(dot_rows(sample.groups, grid)):
        state[f"dots{group}"], state[f"heights{group}"] = dots.x, dots.y
    source = (
        f"{tables.MODELLED} "
        if rules.draws
        else "The intervals suit a cut-off that was fixed in advance. "
    )
    state |= {
        "measures": list(measures),
        "cutoffs": cutoffs,
        "looser": np.array([wording.looser_of(rules, step) for step in steps.tolist()]),
        "fpr": rules.fpr[steps],
        "sensitivity": rules.sensitivity[steps],
        "curve_fpr": rules.fpr[drawn],
        "curve_sensitivity": rules.sensitivity[drawn],
        "positives": np.array([positives(each, sample.sign, cutoffs) for each in sample.groups]),
        "controls": sample.controls.size,
        "cases": sample.cases.size,
        "range": grid.values[[0, -1]],
        "log": grid.log,
        "marker": sample.marker,
        "sign": sample.sign,
        "levels": [list(each) for each in sample.levels],
        "level": level,
        "methods": dict(rules.methods(prevalence, level)),
        "caption": paragraph("The line marks the cut-off.", remarks),
        "note": source + tables.prevalence_note(prevalence),
    }
    start = int(np.flatnonzero(steps == chosen[0])[0])
    return Explorer([Stepper(CONTROL, steps.size, start)], state, explore(state, {CONTROL: start}))
