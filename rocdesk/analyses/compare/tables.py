"""The tables of differences in `compare`, with their notes."""

from collections.abc import Sequence
from dataclasses import replace

from rocdesk.analyses.compare.differences import Outcome, Rows, adjusted, non_inferior
from rocdesk.analyses.compare.options import ADJUSTMENTS, RELATIONS, RESAMPLING, Options
from rocdesk.analyses.compare.text import overall_statistic
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.tables import by_columns, interval_columns, with_methods
from rocdesk.results import formats
from rocdesk.results.tree import Block, Cell, Estimate, Note, Number, Section, Table

MAIN_TABLE = "Differences"


def _chance(estimate: Estimate, options: Options) -> Cell:
    """A share of the draws can show no more certainty than there are draws."""
    step = max(1 / options.replicates, 0.001)
    if (chance := estimate.probability_positive) is not None and not step <= chance <= 1 - step:
        return (
            f">{formats.proportion(1 - step)}" if chance > 0.5 else f"<{formats.proportion(step)}"
        )
    return Number(chance, "proportion")


def _differences_table(
    title: str,
    rows: Rows,
    note: str,
    options: Options,
) -> Table:
    found = list(rows.values())
    columns: dict[str, Sequence[Cell]] = {
        "": list(rows),
        "Difference": [Number(each.estimate, "proportion") for each in found],
        **interval_columns(found),
    }
    if found[0].interval == "credible":
        columns["Probability that the first is better"] = [_chance(each, options) for each in found]
    else:
        columns["p"] = [Number(each.p_value, "p") for each in found]
    if "p" in columns and len(rows) > 1 and options.adjust != "none":
        columns[f"p, {ADJUSTMENTS[options.adjust]}"] = [
            Number(p, "p") for p in adjusted(rows, options).values()
        ]
        note += " The intervals are not adjusted."
    return replace(by_columns(title, columns, with_methods(note, found)), wide=True)


def _margin_note(first: str, rows: Rows, options: Options) -> str:
    untested = [name for name, each in rows.items() if each.p_value is None]
    cause = "the difference shows no sampling variation."
    if len(untested) == len(rows):
        return f"Non-inferiority cannot be tested: {cause}"
    alpha = (1 - options.level) / 2
    shown = non_inferior(rows, options)
    named = shown or [name for name in rows if name not in untested]
    verdict = ("shown" if shown else "not shown") + (
        f" for {'; '.join(named)}" if len(rows) > 1 else ""
    )
    wider = (
        (
            "The interval uses the error that the difference would have at the margin. A lower "
            "area has a larger error, so this interval may be wider than the first table's. "
        )
        if options.span is None and not options.classical
        else ""
    )
    return (
        f"{wider}Each p is one-sided, for the alternative that the area of {first} falls short "
        f"of the other by less than {options.margin:g}. At the one-sided {alpha:.3g} level, "
        f"non-inferiority is {verdict}."
    ) + (f" It cannot be tested for {'; '.join(untested)}: {cause}" if untested else "")


def _overall_note(outcome: Outcome, options: Options) -> Note:
    count, test = len(outcome.areas), outcome.overall_test(options.classical)
    if test is None:
        return Note(
            f"Whether all {count} areas are equal cannot be tested: there are too few cases or "
            "controls for so many curves, or a difference shows no sampling variation."
        )
    p = formats.p_clause(test["p_value"])
    return Note(f"Test that all {count} areas are equal: {overall_statistic(test)}, {p}.")


def _alternative(options: Options) -> str:
    relation = RELATIONS[options.alternative]
    return f"Each p value is for the alternative that the first area {relation} the second."


def _main_table(outcome: Outcome, options: Options) -> Table:
    is_paired = outcome.found.panel.paired
    noun = f"raw partial AUC over {writeup.span_text(options.span)}" if options.span else "AUC"
    design = "in the same subjects" if is_paired else "between independent groups"
    sides = (
        "The p values are two-sided."
        if options.alternative == "different"
        else _alternative(options)
    )
    note = f"Differences in {noun}, {design}. {sides}"
    return _differences_table(MAIN_TABLE, outcome.labelled(outcome.tests["main"]), note, options)


def differences_section(outcome: Outcome, options: Options) -> Section:
    blocks: list[Block] = [_overall_note(outcome, options)] if len(outcome.areas) > 2 else []
    blocks.append(_main_table(outcome, options))
    for name in options.resampling:
        note = f"From {options.replicates:,} " + (
            "stratified resamples of subjects: percentile limits, and the p that goes with "
            f"them. {_alternative(options)}"
            if name == "bootstrap"
            else "draws of the subjects' weights."
        )
        rows = outcome.labelled(outcome.tests[name])
        blocks.append(_differences_table(RESAMPLING[name], rows, note, options))
    if rows := outcome.labelled(outcome.tests.get("margin", {})):
        note = _margin_note(outcome.found.panel.series[0].label, rows, options)
        blocks.append(_differences_table("Non-inferiority", rows, note, options))
    return Section("Differences", blocks)
