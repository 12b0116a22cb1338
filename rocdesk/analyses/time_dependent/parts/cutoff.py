"""Each marker's cut-off, and its accuracy at the main time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.rules import sentences, wording
from rocdesk.analyses.shared.rules.tables import MEASURES, RATES, rate_text
from rocdesk.analyses.shared.tables import with_methods
from rocdesk.analyses.time_dependent.options import Options, Study
from rocdesk.analyses.time_dependent.parts.part import Part
from rocdesk.models.ranks.empirical import Segments
from rocdesk.models.survival import cutoff
from rocdesk.models.survival.censoring_weights import CensoringWeights
from rocdesk.results import formats
from rocdesk.results.tree import Estimate, Section, Table

_ROWS = {name: MEASURES[name][0] for name in (*RATES, "ppv", "npv")}
_ROWS |= {f"{name}_corrected": f"Optimism-corrected {name}" for name in RATES}


def _table(
    study: Study, conditions: Sequence[str], found: Sequence[Mapping[str, Estimate]], time: str
) -> Table:
    rows = [["Positive if", *conditions]] + [
        [label, *(rate_text(own[name]) if name in own else formats.ABSENT for own in found)]
        for name, label in _ROWS.items()
        if any(name in own for own in found)
    ]
    shown = [each for own in found for each in own.values()]
    note = "Sensitivity is among those with the event by then."
    if len(study.fixed) < len(found):
        note += (
            " A cut-off that was not fixed maximises the Youden index in these data, and the "
            "corrected rates are what to expect of it in new subjects."
        )
    title = f"Accuracy at {time}, with {formats.interval_name(shown[0])}s"
    columns = ["", *(each.marker_label for each in study.markers)]
    return Table(title, columns, rows, with_methods(note, shown), wide=len(found) > 1, key="cutoff")


def cutoffs(
    study: Study,
    weights: Sequence[CensoringWeights],
    curves: Sequence[Segments],
    time: float,
    options: Options,
) -> Part:
    at, estimates, found, conditions, findings = when(study.markers[0], time), {}, [], [], []
    for sample, own, curve in zip(study.markers, weights, curves, strict=True):
        name, is_fixed = sample.marker, sample.marker in study.fixed
        value, looser = (study.fixed[name],) * 2 if is_fixed else cutoff.youden(curve)
        rates = cutoff.accuracy(sample, own.outcomes(time), value, options.level)
        if not is_fixed:
            rates |= cutoff.corrected(curve, rates, options.seed)
        found.append({key: replace(each, label=_ROWS[key]) for key, each in rates.items()})
        rule = wording.condition(name, sample.sign, value, looser)
        conditions.append(f"{rule} (fixed)" if is_fixed else rule)
        estimates[f"cutoff[{name}]"] = Estimate(
            "Cut-off", value, level=options.level, text=f"Positive if {rule}"
        )
        estimates |= {f"{key}[{name}]": each for key, each in found[-1].items()}
        findings.append(sentences.accuracy(found[-1], f"At {at}, the sensitivity of {rule}"))
        if not is_fixed:
            corrected = {x: found[-1][f"{x}_corrected"] for x in RATES}
            findings.append(sentences.accuracy(corrected, "Corrected for optimism, sensitivity"))
    methods = writeup.paragraph(
        study.fixed and f"The cut-off of {writeup.labels(study.fixed)} was pre-specified.",
        len(study.fixed) < len(found)
        and f"{'Other cut-offs' if study.fixed else 'Cut-offs'} were exploratory, chosen for the "
        f"highest Youden index (Youden, 1950) at {at}; the optimism of their rates came from "
        f"{cutoff.REPLICATES:,} resamples of the weighted curve (Efron, 1983).",
    )
    section = Section("Cut-off", [_table(study, conditions, found, at)])
    return Part(section, estimates, methods, writeup.paragraph(*findings))
