"""Discrimination over the whole follow-up: the integrated AUC, and Harrell's and Uno's C."""

from collections.abc import Sequence

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.tables import with_methods
from rocdesk.analyses.time_dependent.parts.part import Part
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.data.text.lists import series
from rocdesk.models.core.outcomes import Statistic
from rocdesk.models.survival.concordance import Pairs
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Estimate, Number, Section, Table

_NAMES = {"auc_integrated": "Integrated AUC", "c_harrell": "Harrell's C", "c_uno": "Uno's C"}


def overall(
    markers: Sequence[FollowUp], integrated: Sequence[Statistic], until: float, level: float
) -> Part:
    first, lead = markers[0], {}
    estimates: dict[str, Estimate] = {}
    rows: list[list[Cell]] = []
    gaps: list[list[Cell]] = []
    for sample, area in zip(markers, integrated, strict=True):
        pairs = Pairs(sample)
        found = dict(zip(_NAMES, (area, pairs.harrell(), pairs.uno(until)), strict=True))
        own = {key: x.as_share(_NAMES[key], level) for key, x in found.items()}
        estimates |= {f"{key}[{sample.marker}]": each for key, each in own.items()}
        rows.append([sample.marker_label, *map(formats.with_interval, own.values())])
        if sample is first:
            lead = found
            continue
        own = {
            key: (lead[key] - x).by_wald(f"Difference in {_NAMES[key]}", level, True)
            for key, x in found.items()
        }
        estimates |= {
            f"{key}_difference[{first.marker},{sample.marker}]": x for key, x in own.items()
        }
        name = f"{first.marker_label} − {sample.marker_label}"
        gaps.append([name, *map(formats.with_interval, own.values())])
        gaps.append(
            ["p of that difference", *(formats.cell(Number(x.p_value, "p")) for x in own.values())]
        )
    end = when(first, until)
    note = (
        "C is the share of pairs in which the subject who has the event first has the worse "
        f"marker. Harrell's is over all follow-up, and depends on the censoring. Uno's and the "
        f"integrated AUC reach to {end}."
    )
    title = f"Discrimination over time, with {formats.interval_heading(level, 'confidence')}s"
    table = Table(
        title,
        ["", *_NAMES.values()],
        rows + gaps,
        with_methods(note, estimates.values()),
        wide=True,
        key="overall",
    )
    methods = writeup.paragraph(
        f"Up to {end}, the AUC was integrated with the risk of the event as its weight (Lambert "
        "and Chevret, 2016), and Uno's C was computed with pooled censoring weights (Uno et al., "
        "2011); Harrell's C (Harrell et al., 1996) used all follow-up.",
        first.competing_value
        and "In both, subjects with a competing event stayed comparable (Wolbers et al., 2014).",
    )
    findings = (
        f"For {sample.marker_label}, "
        + series(
            f"{name} was {writeup.stated(estimates[f'{key}[{sample.marker}]'], named=False)}"
            for key, name in (_NAMES | {"auc_integrated": "the integrated AUC"}).items()
        )
        + "."
        for sample in markers
    )
    return Part(
        Section("Over all times", [table]), estimates, methods, writeup.paragraph(*findings)
    )
