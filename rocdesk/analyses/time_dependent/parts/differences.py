"""The first marker's AUC less each other's, at the reported times and over all of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.figures.roc import band_caption, banded, level_line
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.tables import by_columns, interval_columns, with_methods
from rocdesk.analyses.time_dependent.options import Options
from rocdesk.analyses.time_dependent.parts.part import Part
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.data.text.lists import series
from rocdesk.models.ranks.comparison import NO_ERROR, Contrast
from rocdesk.models.survival.over_time import Differences
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Axis, Figure, Mark
from rocdesk.results.tree import Cell, Estimate, Number, Section


def key_at(time: float, pair: str = "") -> str:
    return f"auc_difference[{pair}time={formats.exact(time)}]"


def _estimate(contrast: Contrast, time: str, options: Options) -> Estimate:
    found = Estimate(f"At {time}, AUC difference", contrast.value, level=options.level)
    if contrast.error < NO_ERROR:
        return found
    contrast = replace(contrast, freedom=np.inf) if options.classical else contrast
    lower, upper = contrast.limits(options.level)
    return replace(
        found,
        lower=max(lower, -1.0),
        upper=min(upper, 1.0),
        standard_error=contrast.error,
        p_value=contrast.p_value(),
        method="wald" if options.classical else "weighted-t",
    )


def _figure(markers: Sequence[FollowUp], found: Differences, options: Options) -> Figure:
    first, end = markers[0], 1.03 * float(found.grid[-1]) or 1.0
    marks: list[Mark] = [level_line(0, end, 0)]
    for index, other in enumerate(markers[1:]):
        names = f"{first.marker} − {other.marker}", f"{first.marker_label} − {other.marker_label}"
        marks += banded(found.band(index, options.level, options.seed), index, *names)
    return Figure(
        "difference-over-time",
        "Difference in AUC over time",
        Axis(vocabulary.label_and_unit(first.time), (0, end)),
        Axis("Difference in AUC"),
        marks,
        about_bands=band_caption(options.level, "confidence", "simultaneous"),
    )


def differences(
    markers: Sequence[FollowUp], found: Differences, times: Sequence[float], options: Options
) -> Part:
    first, findings = markers[0], []
    estimates: dict[str, Estimate] = {}
    rows: list[tuple[str, float, Estimate]] = []
    for index, other in enumerate(markers[1:]):
        own = {time: _estimate(found.at(index, time), when(first, time), options) for time in times}
        for pair in [""] * (index == 0) + [f"{first.marker},{other.marker},"]:
            estimates |= {key_at(time, pair): each for time, each in own.items()}
        name = f"{first.marker_label} − {other.marker_label}"
        rows += [(name if time == times[0] else "", time, each) for time, each in own.items()]
        stated = (
            f"{writeup.stated(each, test='', named=time == times[0])} at {when(first, time)}"
            for time, each in own.items()
        )
        findings.append(
            f"The AUC of {first.marker_label} less that of {other.marker_label} was "
            f"{series(stated)}."
        )
    shown, is_several = [each for *_, each in rows], len(rows) > 1
    plain = np.array([each.p_value for each in shown], float)
    adjusted = found.adjusted(plain, times, options.seed).tolist()
    columns: dict[str, Sequence[Cell]] = {
        "": [name for name, *_ in rows],
        "Time": [formats.exact(time) for _, time, _ in rows],
        "Difference": [Number(each.estimate, "proportion") for each in shown],
        **interval_columns(shown),
        "p": [Number(each.p_value, "p") for each in shown],
        **({"Adjusted p": [Number(p, "p") for p in adjusted]} if is_several else {}),
    }
    if is_several:
        findings.append(
            "Adjusted for all these comparisons, the p values were "
            f"{series(map(formats.p_value, adjusted))}."
        )
    note = "The adjusted p allows for all the rows of this table." if is_several else ""
    table = by_columns("Differences in AUC", columns, with_methods(note, shown), "differences")
    methods = (
        "AUCs were compared by the difference of their influence "
        "functions; simultaneous bands, and p values adjusted for all reported times and markers, "
        "came from simulating the largest standardised difference (Blanche et al., 2013)."
    )
    section = Section("Differences", [replace(table, wide=True), _figure(markers, found, options)])
    return Part(section, estimates, methods, writeup.paragraph(*findings))
