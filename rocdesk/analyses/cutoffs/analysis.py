"""The `cutoffs` analysis."""

from dataclasses import replace

import numpy as np

from rocdesk.analyses.cutoffs import corrected, explorer, tables
from rocdesk.analyses.cutoffs import text as cutoffs_text
from rocdesk.analyses.cutoffs.given import given_rules
from rocdesk.analyses.cutoffs.options import Options, prepare
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.rules import source
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.optimal import criteria_of, find_optima, optimum_estimates
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.decisions import optima
from rocdesk.models.decisions.optima import Optimum
from rocdesk.models.decisions.rules import Rules
from rocdesk.results import vocabulary
from rocdesk.results.tree import Estimate, Note, Result, Section
from rocdesk.task import Progress


def _draws(rules: Rules, youden: Optimum, options: Options) -> dict[str, Floats]:
    """Each draw's best cut-off, and a model's rates at the one that is reported."""
    if youden.replicated is None or not (rules.draws or options.bayesian_weights):
        return {}
    draws, corner = {"cutoff": rules.cutoffs[youden.replicated]}, youden.corners[0]
    if rules.draws:
        draws["sensitivity"] = rules.draws.sensitivity[:, corner]
        draws["specificity"] = 1 - rules.draws.fpr[:, corner]
    return draws


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level, prevalence = options.level, options.predictive
    rules, warnings = source.rules_of(sample, options, progress, options.given_cutoffs)
    rules, criteria = replace(rules, classical=options.classical), criteria_of(sample, options)
    found = find_optima(rules, options, progress)
    estimates: dict[str, Estimate] = {}
    rows = []
    for name, optimum in found.items():
        label, count = criteria[name][0], optimum.corners.size
        for place, corner in enumerate(optimum.corners[: optima.MOST_LISTED].tolist(), 1):
            own = optimum_estimates(rules, corner, optimum, options)
            rows.append((label + (f" ({place} of {count:,})" if count > 1 else ""), own))
            suffix = f"[{name}]" if place == 1 else f"[{name},{place}]"
            estimates |= {key + suffix: each for key, each in own.items()}
        if count > 1:
            listed = (
                "all are" if count <= optima.MOST_LISTED else f"the first {optima.MOST_LISTED} are"
            )
            text = (
                f"{label}: {count:,} cut-offs are equally good, and {listed} "
                "listed, the most specific first."
            )
            warnings.append(Note(text))
    best = rows[0][1]
    given = given_rules(rules, options)
    own_blocks = [
        block
        for place, rule in enumerate(given)
        for block in rule.blocks(prevalence, f"rule {place + 1}" if place else "rule")
    ]
    estimates |= {key + rule.tag: each for rule in given for key, each in rule.estimates.items()}
    edges = (
        sorted(options.edges, key=lambda x: sample.sign * x)
        or rule_tables.default_edges(sample).tolist()
    )
    note = "How many times more often a value in each interval occurs in cases than in controls."
    intervals, ratios = rule_tables.zones_table(
        "Interval likelihood ratios", sample, edges, [], prevalence, options.counted, note
    )
    best_corners = (each.corners[: optima.MOST_LISTED] for each in found.values())
    chosen = np.concatenate([np.array([rule.corner for rule in given], int), *best_corners])
    stood_in = any(each.stood_in for each in found.values())
    progress.check()
    return Result(
        title=f"Cut-offs of {vocabulary.label(sample.marker)} ({methods.METHODS[options.method]})",
        summary=given[0].summary() if given else cutoffs_text.summary(best),
        estimates=best
        | estimates
        | {f"interval_lr[{i}]": each for i, each in enumerate(ratios, 1)},
        headline=f"cutoff{given[0].tag}" if given else "cutoff",
        sections=[
            *([Section("Your cut-offs", own_blocks)] if own_blocks else []),
            Section(
                "One cut-off in detail",
                [explorer.explorer(rules, chosen, prevalence, level)],
            ),
            Section(
                "Exploratory cut-offs" if options.cutoff else "Optimal cut-offs",
                tables.optima_tables(rows, rules, options, stood_in),
            ),
            Section("More than two zones", [tables.grey_zone(rules, found, options), intervals]),
            Section("All cut-offs", [rule_tables.every_cutoff(rules, prevalence, level)]),
        ],
        warnings=warnings + tables.unreached(rules, found, options),
        details={"optima": {name: int(each.corners.size) for name, each in found.items()}},
        methods=cutoffs_text.methods(rules, options, stood_in),
        findings=cutoffs_text.findings(rules, given, found, estimates),
        draws=_draws(rules, found["youden"], options),
        crosstabs=[rule_tables.crosstab(rules, int(chosen[0]), given[0].cutoff if given else None)],
    )


ANALYSIS = Analysis(
    name="cutoffs",
    question=source.QUESTION,
    method="Cut-offs",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=methods.rehearse,
    is_quick=source.is_quick,
    needs_kernels=source.needs_kernels,
    explore=explorer.explore,
    main=("rule", "Accuracy of the rules"),
    correction=corrected.CORRECTION,
)
