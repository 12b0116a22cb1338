"""The `agreement` analysis. Neither test is a reference standard, so it speaks of no accuracy."""

from collections.abc import Mapping
from dataclasses import replace

from rocdesk.analyses.agreement.options import Options, Pairs, prepare
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared import several_tests
from rocdesk.analyses.shared.rules.tables import crossed, rate_text
from rocdesk.analyses.shared.tables import by_label, estimates_table
from rocdesk.data.text.lists import series
from rocdesk.models.intervals.proportions import Counted
from rocdesk.models.yes_no import kappa
from rocdesk.models.yes_no.scores import Paired
from rocdesk.results import formats
from rocdesk.results.tree import Block, Branch, Estimate, Note, Result, Section, Style, Table
from rocdesk.task import Progress

_KAPPAS = {
    "kappa": "Kappa",
    "kappa_linear": "Linear weighted kappa",
    "kappa_quadratic": "Quadratic weighted kappa",
}


def _style(key: str) -> Style:
    return "rate" if key.endswith(("agreement", "difference")) else "proportion"


def _estimates(pairs: Pairs, options: Options) -> dict[str, Estimate]:
    counts, level, estimates = pairs.counts, options.level, {}
    counted, n = Counted(level, options.classical), int(counts.sum())
    for place, side in enumerate(("positive", "negative") if pairs.tests else ()):
        estimates[f"{side}_agreement"] = counted.estimate(
            f"{side.capitalize()} per cent agreement", counts[place, place], counts[:, place].sum()
        )
    overall = estimates["overall_agreement"] = counted.estimate(
        "Overall agreement", counts.trace(), n
    )
    draws = (
        None
        if options.classical
        else kappa.posterior_shares(counts, pairs.is_ordered, options.seed)
    )
    for power, key in enumerate(_KAPPAS if pairs.is_ordered and len(counts) > 2 else ["kappa"]):
        estimates[key] = replace(kappa.kappa(counts, power, level, draws), label=_KAPPAS[key])
    if pairs.tests:
        value, lower, upper = (
            2 * (x or 0) - 1 for x in (overall.estimate, overall.lower, overall.upper)
        )
        label = "Prevalence- and bias-adjusted kappa"
        estimates["pabak"] = replace(overall, label=label, estimate=value, lower=lower, upper=upper)
        positives = Paired(counts[0, 0], counts[0, 1], counts[1, 0], n)
        estimates["positive_difference"] = positives.difference(
            "Difference in share positive", level
        )
    return estimates


def _table(pairs: Pairs, estimates: Mapping[str, Estimate], test: Estimate) -> Table:
    first, second = pairs.labels
    note = writeup.paragraph(
        pairs.tests
        and f"Positive agreement is the share of those positive by {second} who are so by {first}, "
        "and negative agreement likewise. The p is McNemar's.",
        "Agreement does not show that either test is right.",
        test.p_value is not None
        and f"Against agreement by chance, z = {test.estimate or 0:.2f} "
        f"({formats.p_clause(test.p_value)}).",
    )
    styles = {each.label: _style(key) for key, each in estimates.items()}
    return replace(estimates_table(by_label(estimates), note, "Agreement", styles), wide=True)


def _branches(pairs: Pairs) -> list[Branch]:
    counts, agreed = pairs.counts, int(pairs.counts.trace())
    if not pairs.tests:
        return [Branch("Same category", agreed), Branch("Different", int(counts.sum()) - agreed)]
    (first, second), sides = pairs.labels, ("positive", "negative")
    return [
        Branch(
            f"{first} {side}",
            sum(row),
            {f"Of these, {second} {x}": n for x, n in zip(sides, row, strict=True)},
        )
        for side, row in zip(sides, counts.tolist(), strict=True)
    ]


def _methods(pairs: Pairs, is_weighted: bool) -> str:
    first, second = pairs.labels
    return writeup.paragraph(
        f"With no reference standard, the agreement of {first} with {second} was assessed.",
        several_tests.methods(pairs.tests, pairs.excluded)
        if pairs.tests
        else writeup.missing(pairs.excluded),
        pairs.tests
        and f"Positive and negative per cent agreement took {second} as the comparator "
        "(FDA, 2007), "
        "and the shares positive were compared by McNemar's test (McNemar, 1947).",
        "Agreement beyond chance was measured by kappa (Cohen, 1960)"
        + (", also adjusted for prevalence and bias (Byrt et al., 1993)." if pairs.tests else "."),
        is_weighted
        and f"Weighted kappa (Cohen, 1968) took the categories {series(pairs.categories)} as "
        "equally spaced.",
    )


def run(pairs: Pairs, options: Options, progress: Progress) -> Result:
    estimates, (first, second) = _estimates(pairs, options), pairs.labels
    test, n = kappa.chance_test(pairs.counts, options.level), pairs.n["subjects"]
    rows = dict(zip(pairs.categories, pairs.counts.tolist(), strict=True))
    counts = crossed(f"{first} (rows) against {second} (columns)", "", rows, pairs.categories)
    blocks: list[Block] = [
        _table(pairs, estimates, test),
        replace(counts, key="counts", wide=len(rows) > 3),
    ]
    if not (pairs.tests or pairs.is_ordered):
        offer = "For weighted kappa, give both columns an order under Column settings."
        blocks.append(Note(offer, is_offer=True))
    if not pairs.tests and len(rows) == 3:
        offer = (
            "Positive and negative agreement need two results. If the third is equivocal, count it "
            "on one side with a computed column, or make it a missing code."
        )
        blocks.append(Note(offer, is_offer=True))
    summary = f"The two agree in {pairs.counts.trace():,} of {n:,} subjects."
    if pairs.tests:
        summary += " Positive agreement is {}, and negative agreement {}.".format(
            *(rate_text(estimates[f"{side}_agreement"]) for side in ("positive", "negative"))
        )
    told = {key: x for key, x in estimates.items() if key not in ("pabak", "positive_difference")}
    texts = writeup.in_turn(told.values(), map(_style, told))
    clauses = [
        f"{x.label.lower()} {'' if i else 'was '}{texts[i]}" for i, x in enumerate(told.values())
    ]
    undefined = Note("Both tests give everybody the same result, so kappa is not defined.")
    return Result(
        title=f"Agreement of {first} with {second}",
        summary=summary,
        estimates=estimates | {"kappa_test": test},
        headline="kappa" if estimates["kappa"].estimate is not None else "overall_agreement",
        sections=[Section("Agreement", blocks)],
        warnings=[undefined] if estimates["kappa"].estimate is None else [],
        details={"categories": list(pairs.categories), "counts": pairs.counts.tolist()},
        methods=_methods(pairs, "kappa_linear" in estimates),
        findings=writeup.paragraph(
            f"The analysis included {n:,} subjects{writeup.excluded(pairs.excluded)}.",
            writeup.sentence(series(clauses)),
        ),
        branches=_branches(pairs),
    )


ANALYSIS = Analysis(
    name="agreement",
    question="Do two tests agree?",
    method="Per cent agreement and kappa",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=lambda pairs, options: True,
    main=("Agreement", "counts"),
)
