"""The tables of `added-value` and `risk-score`."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from rocdesk.analyses.framework.writeup import chosen_rate
from rocdesk.analyses.prediction import common
from rocdesk.analyses.prediction.models.findings import RECLASSIFIED, Findings
from rocdesk.analyses.prediction.models.formula import Formula
from rocdesk.analyses.prediction.models.options import Options, Study
from rocdesk.analyses.shared.formulas import units_note
from rocdesk.analyses.shared.tables import by_columns, estimates_table, with_methods
from rocdesk.models.prediction import reclassification
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Cell, Estimate, Number, Style, Table


def style_of(name: str) -> Style:
    return common.MEASURES.get(name.removesuffix("_base"), ("", "proportion"))[1]


def odds_ratios(study: Study, found: Findings) -> Table:
    rows = {each.contrast.label: each.odds_ratio() for each in found.effects}
    note = "From the model with the markers." if study.base else ""
    note += (
        " Each is adjusted for the other variables."
        if len(study.sets.derivation.predictors) > 1
        else ""
    )
    note += " The fit has Firth's penalty." if found.models[-1].firth else ""
    table = estimates_table(rows, note, "Odds ratios", dict.fromkeys(rows, "ratio"), "odds-ratios")
    return replace(table, columns=["", "Odds ratio", *table.columns[2:]], wide=True)


def _cell(estimate: Estimate | None, style: Style) -> Cell:
    if estimate is None or estimate.lower is None:
        return formats.cell(Number(estimate.estimate if estimate else None, style))
    return formats.with_interval(estimate, style=style)


def _by_stage(
    study: Study, found: Findings, names: Sequence[str], title: str, note: str, key: str
) -> Table:
    headings = {"apparent": "Apparent", "corrected": "Corrected for optimism"}
    if study.sets.validation:
        headings = {
            "apparent": "Derivation, apparent",
            "corrected": "Derivation, corrected",
            "validated": "Validation",
        }
    labels = {name: x.label for stage in found.estimates.values() for name, x in stage.items()}
    columns: dict[str, Sequence[Cell]] = {"": [labels[name] for name in names]}
    for stage, heading in headings.items():
        columns[heading] = [_cell(found.estimates[stage].get(x), style_of(x)) for x in names]
    shown = [own[name] for own in found.estimates.values() for name in names if name in own]
    title = f"{title}, with {formats.interval_name(shown[0])}s"
    table = by_columns(title, columns, with_methods(note, shown), key)
    if other := study.sets.validation:
        own, new = (
            f"{x.n['cases']:,} / {x.n['controls']:,}" for x in (study.sets.derivation, other)
        )
        table = replace(
            table, rows=[[" / ".join(vocabulary.groups()[::-1]), own, own, new], *table.rows]
        )
    return replace(table, wide=True)


def performance(study: Study, found: Findings, options: Options) -> Table:
    note = (
        "Apparent figures are in the subjects that were fitted, and are optimistic. Corrected ones "
        f"are less the optimism in {found.replicates:,} bootstrap samples."
    )
    if study.base:
        note += " A gain is positive where the markers help."
    if options.has_risks:
        note += " Risks hold for these subjects' share of cases."
    names = [name for name in found.final if name not in RECLASSIFIED]
    return _by_stage(study, found, names, "Performance", note, "performance")


def reclassified(study: Study, found: Findings) -> list[Table]:
    texts = list(map(chosen_rate, found.bounds.tolist()))
    groups = [
        f"< {texts[0]}",
        *(f"{a} to < {b}" for a, b in itertools.pairwise(texts)),
        f"≥ {texts[-1]}",
    ]
    where = "validation set" if study.sets.validation else "subjects that were fitted"
    tables = []
    for name, is_case in zip(vocabulary.groups()[::-1], (True, False), strict=True):
        counts = reclassification.counts(
            found.scores[:, found.judged.is_case == is_case], found.bounds
        )
        rows: list[list[Cell]] = [
            [group, *(Number(n, "count") for n in row)]
            for group, row in zip(groups, counts.tolist(), strict=True)
        ]
        note = f"Rows are risks by the base model, and columns with the markers, in the {where}."
        tables.append(
            Table(
                f"{name}: reclassification",
                ["Base model", *groups],
                rows,
                note,
                key=f"moved-{is_case}",
            )
        )
    note = (
        "NRI: net reclassification improvement. IDI: integrated discrimination improvement. They "
        "have no valid test, and can favour a useless marker or a miscalibrated model. Judge by "
        "the likelihood-ratio test and net benefit."
    )
    return [
        _by_stage(study, found, [*RECLASSIFIED], "Reclassification indices", note, "nri"),
        *tables,
    ]


def weights(written: Formula) -> Table:
    note = (
        "The score is the intercept plus each term times its weight. A term in brackets is 1 if "
        "true and otherwise 0, and log is the natural logarithm."
        + units_note([each.name for each in written.sample.predictors])
    )
    columns = {
        "Term": ["Intercept", *written.terms()],
        "Weight": list(map(formats.exact, written.weights)),
    }
    return by_columns("Weights of the score", columns, note, "weights")
