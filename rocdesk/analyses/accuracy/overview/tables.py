"""The tables of `accuracy`."""

from collections.abc import Mapping, Sequence

from rocdesk.analyses.accuracy.overview.findings import CORRECTED, Finding, Subgroups
from rocdesk.analyses.accuracy.overview.options import Options
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.tables import MEASURES, RATES
from rocdesk.analyses.shared.tables import with_methods
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Cell, Estimate, IntervalKind, Number, Style, Table

# With more markers than this, each has a row in place of a column.
_MOST_COLUMNS = 4
ORDER = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")
_ABBREVIATIONS = "PPV and NPV: predictive values. LR: likelihood ratio."


def cell(estimate: Estimate, style: Style, usual: IntervalKind) -> str:
    if estimate.estimate is None or estimate.lower is None:
        return formats.cell(Number(estimate.estimate, style))
    return formats.with_interval(estimate, usual, style)


def _title(what: str, like: Estimate) -> str:
    return f"{what}, with {formats.interval_name(like)}s"


def sizes(sample: TwoGroups) -> str:
    return f"{sample.cases.size:,} / {sample.controls.size:,}"


def sizes_heading() -> str:
    controls, cases = vocabulary.groups()
    return f"{cases} / {controls}"


def _cutoff_cell(found: Finding, usual: IntervalKind) -> str:
    cutoff = found.estimates["cutoff"]
    if found.is_fixed:
        return f"{found.condition} (fixed)"
    if not cutoff.limits_text:
        return found.condition
    kind = "" if cutoff.interval == usual else f"{cutoff.interval} interval "
    return f"{found.condition} ({kind}{rule_tables.cutoff_limits_text(found.sample, cutoff)})"


def _cells(found: Finding, usual: IntervalKind, is_short: bool) -> dict[str, str]:
    """One marker's, by heading."""
    cells = {
        sizes_heading(): sizes(found.sample),
        "AUC": cell(found.estimates["auc"], "proportion", usual),
    }
    if found.estimates["auc"].interval == "confidence":
        p_value = formats.cell(Number(found.estimates["auc"].p_value, "p"))
        cells["p" if is_short else "p, against an AUC of 0.5"] = p_value
    if found.empirical_fit:
        cells["Empirical AUC"] = cell(found.estimates["empirical_auc"], "proportion", usual)
    cells["Cut-off"] = _cutoff_cell(found, usual)
    if not is_short:
        counts = found.crosstab
        cells["True / false positives"] = f"{counts.found:,} / {counts.false:,}"
    for name in ORDER if is_short else (*ORDER, *rule_tables.OVERALL):
        if name in found.estimates:
            long, short, style = MEASURES[name]
            cells[short if is_short else long] = cell(found.estimates[name], style, usual)
    return cells


def _note(findings: Sequence[Finding], options: Options, criterion: str) -> str:
    sentences = []
    if not all(each.is_fixed for each in findings):
        chosen = "Cut-offs that are not marked as fixed" if options.cutoff else "Cut-offs"
        sentences.append(f"{chosen} were chosen on these data, for {criterion}.")
    if findings[0].rules.draws:
        sentences.append("Counts are the sample's, and all else is the model's.")
    if options.predictive:
        sentences.append(rule_tables.prevalence_note(options.predictive))
    if len(findings) > _MOST_COLUMNS:
        if any(each.estimates["auc"].p_value is not None for each in findings):
            sentences.append("Each p tests an AUC of 0.5.")
        sentences.append(_ABBREVIATIONS)
    shown = (*ORDER, *rule_tables.OVERALL) if len(findings) <= _MOST_COLUMNS else ORDER
    names = ("auc", "empirical_auc", "cutoff", *shown)
    estimates = (x.estimates[name] for name in names for x in findings if name in x.estimates)
    return with_methods(" ".join(sentences), estimates)


def main_table(findings: Sequence[Finding], options: Options, criterion: str) -> Table:
    like, is_short = findings[0].estimates["sensitivity"], len(findings) > _MOST_COLUMNS
    cells = [_cells(each, like.interval, is_short) for each in findings]
    grid = [
        ["", *cells[0]],
        *([x.label, *own.values()] for x, own in zip(findings, cells, strict=True)),
    ]
    if is_short:  # an interval goes below its estimate, which halves a column's width
        grid[1:] = [[row[0], *(x.replace(" (", "\n(") for x in row[1:])] for row in grid[1:]]
    else:
        grid = [list(row) for row in zip(*grid, strict=True)]
    title, note = _title("Diagnostic accuracy", like), _note(findings, options, criterion)
    return Table(title, grid[0], grid[1:], note, wide=len(findings) > 1, key="accuracy")


def corrected_table(findings: Sequence[Finding]) -> list[Table]:
    """Nothing, if no cut-off was chosen with the bootstrap."""
    chosen = [each for each in findings if CORRECTED[0] in each.estimates]
    if not chosen:
        return []
    rows = [[x.label, *(rule_tables.rate_text(x.estimates[n]) for n in CORRECTED)] for x in chosen]
    like = chosen[0].estimates[CORRECTED[0]]
    note = "What choosing a cut-off in this way can be expected to achieve in new subjects."
    title = _title("Rates corrected for optimism", like)
    columns = ["", "Sensitivity", "Specificity"]
    return [Table(title, columns, rows, with_methods(note, [like]), key="corrected")]


def subgroups_table(
    findings: Sequence[Finding], found: Mapping[str, Subgroups], group: str
) -> Table:
    rows: list[list[Cell]] = []
    shown: list[Estimate] = []
    for whole in findings:
        own = found[whole.sample.marker]
        for place, each in enumerate(own.series):
            estimates = own.estimates[each.name]
            shown += estimates.values()
            rows.append(
                [
                    "" if place else whole.label,
                    each.label,
                    sizes(each.sample),
                    cell(estimates["auc"], "proportion", "confidence"),
                    *(cell(estimates[rate], "rate", "confidence") for rate in RATES),
                    "" if place else Number(own.test.p_value, "p"),
                ]
            )
    columns = [
        "",
        "Subgroup",
        sizes_heading(),
        "AUC",
        "Sensitivity",
        "Specificity",
        "p",
    ]
    note = (
        "Sensitivity and specificity are counted at the cut-off of all subjects together. Each p "
        "tests that the marker's empirical AUC is the same in every subgroup, and is not adjusted."
    )
    title = _title(f"Accuracy by {vocabulary.label(group)}", shown[1])
    return Table(title, columns, rows, with_methods(note, shown), wide=True, key="subgroups")
