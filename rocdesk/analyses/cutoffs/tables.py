"""The tables of `cutoffs`."""

from collections.abc import Sequence
from dataclasses import replace

from rocdesk.analyses.cutoffs.options import Options
from rocdesk.analyses.shared.rules import sentences
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.tables import MEASURES, OVERALL, RATES
from rocdesk.analyses.shared.tables import by_columns, interval_columns, with_methods
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.decisions.optima import Optimum
from rocdesk.models.decisions.rules import Rules
from rocdesk.results import formats
from rocdesk.results.tree import Block, Cell, Estimate, Interval, Note, Number, Table


def optima_tables(
    rows: list[tuple[str, dict[str, Estimate]]], rules: Rules, options: Options, stood_in: bool
) -> list[Table]:
    """If `stood_in`, ordinary resamples gave the interval of some cut-off."""
    corrected = "sensitivity_corrected" in rows[0][1]
    if rules.draws:
        how = (
            "Each rule is the best under the posterior mean; its "
            "credible interval covers each draw's best."
        )
        note = "Posterior means with credible intervals. They differ from the sample's own shares."
    else:
        how = "Each rule is the best in this sample."
        note = "Rules chosen on the same data tend to look better than they are."
    if corrected:
        weights = "Bayesian bootstrap draws" if options.bayesian_weights else "bootstrap samples"
        how += f" Each optimum was chosen again in {options.replicates:,} {weights}."
        how += f" {sentences.STOOD_IN}" if stood_in else ""
    if options.cost_ratio:
        how += f" A missed case costs {options.cost_ratio:g} times as much as a false alarm."
    tables = [
        _rules_table(rules.sample, rows, how),
        _measures_table("Accuracy of the rules", rows, RATES, note),
    ]
    if corrected:
        note = (
            "What choosing a rule by each criterion can be expected to achieve in new subjects. "
            "A rate that a rule was chosen to reach is corrected to k / (n + 1), where k of n "
            f"subjects are classed rightly. The others subtract the mean optimism of the "
            f"{weights}, which removes only part of the bias."
        )
        names = [f"{name}_corrected" for name in RATES]
        tables.append(_measures_table("Accuracy corrected for optimism", rows, names, note))
    further = [name for name in MEASURES if name in rows[0][1] and name not in (*RATES, *OVERALL)]
    overall = [name for name in OVERALL if name in rows[0][1]]
    note = " ".join(f"{MEASURES[name][1]}: {MEASURES[name][0].lower()}." for name in further)
    return [
        *tables,
        _measures_table("Further measures of the rules", rows, further, note),
        _measures_table("The rules in one number", rows, overall, ""),
    ]


def _rules_table(
    sample: TwoGroups, rows: list[tuple[str, dict[str, Estimate]]], note: str
) -> Table:
    cutoffs = [found["cutoff"] for _, found in rows]
    limits = [
        rule_tables.cutoff_limits_text(sample, each) if each.limits_text else formats.ABSENT
        for each in cutoffs
    ]
    columns = {
        "Criterion": [label for label, _ in rows],
        "Rule": [each.text or "" for each in cutoffs],
        **interval_columns(cutoffs, limits, " of the cut-off"),
    }
    return replace(by_columns("Optimal rules", columns, with_methods(note, cutoffs)), wide=True)


def _measures_table(
    title: str, rows: list[tuple[str, dict[str, Estimate]]], names: Sequence[str], note: str
) -> Table:
    """A row for each rule, with each of the named measures and its interval."""
    headings = ["Criterion"]
    cells: list[list[Cell]] = [[label] for label, _ in rows]
    for name in names:
        first = rows[0][1][name]
        _, heading, style = MEASURES.get(name, ("", first.label, "rate"))
        headings += [heading, formats.interval_name(first)]
        for row, (_, found) in zip(cells, rows, strict=True):
            each = found[name]
            row += [Number(each.estimate, style), Interval(each.lower, each.upper, style)]
    shown = (found[name] for _, found in rows for name in names)
    return Table(title, headings, cells, with_methods(note, shown), wide=True)


def unreached(rules: Rules, found: dict[str, Optimum], options: Options) -> list[Note]:
    targets = {
        "rule_out": f"sensitivity of {formats.target(options.sensitivity)} without calling all "
        f"controls positive",
        "rule_in": f"specificity of {formats.target(options.specificity)} without calling all "
        f"cases negative",
    }
    return [
        Note(f"No cut-off reaches a {target}.")
        for name, target in targets.items()
        if rules.is_blind(found[name].corners[0])
    ]


def grey_zone(rules: Rules, found: dict[str, Optimum], options: Options) -> Block:
    out, into = (int(found[name].corners[0]) for name in ("rule_out", "rule_in"))
    edges = rules.cutoffs[[out, into]].tolist()
    if into >= out:
        return Note("There is no grey zone: a single cut-off reaches both targets.")
    if notes := unreached(rules, found, options):
        return Note(" ".join(["There is no grey zone to give.", *(n.text for n in notes)]))
    note = (
        f"The rule-out cut-off has a sensitivity of at least "
        f"{formats.target(options.sensitivity)}, and the "
        f"rule-in cut-off a specificity of at least {formats.target(options.specificity)}. The "
        f"counts are "
        "those of this sample."
    )
    names = ["Rule out", "Grey zone", "Rule in"]
    return rule_tables.zones_table(
        "Grey zone", rules.sample, edges, names, options.predictive, options.counted, note
    )[0]
