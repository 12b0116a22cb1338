"""The `decision-curve` analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rocdesk.analyses.framework.analysis import Analysis, Early
from rocdesk.analyses.shared import follow_up
from rocdesk.analyses.shared.figures import decision
from rocdesk.analyses.shared.figures.roc import band_caption
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.rules import source
from rocdesk.analyses.shared.tables import by_columns, interval_columns, with_methods
from rocdesk.analyses.usefulness.decision_curve import text
from rocdesk.analyses.usefulness.decision_curve.benefits import Benefits, benefits
from rocdesk.analyses.usefulness.decision_curve.options import Options, markers_of, prepare
from rocdesk.arrays import Floats, defined
from rocdesk.data.samples.follow_up import FollowUps
from rocdesk.data.samples.panel import Panel
from rocdesk.data.text.lists import series
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.prediction import logistic, net_benefit
from rocdesk.results import formats
from rocdesk.results.tree import (
    Block,
    Cell,
    Estimate,
    IntervalKind,
    Method,
    Note,
    Number,
    Result,
    Section,
    Suggestion,
    Table,
)
from rocdesk.results.vocabulary import label
from rocdesk.task import Progress

# Each threshold takes a pass over the subjects if some are censored.
_POINTS, _CENSORED_POINTS = 120, 50
_QUICK_FOLLOWED = 50_000
# For each marker, an estimate at each threshold that was asked for.
ByMarker = Mapping[str, Sequence[Estimate]]


def _estimates(
    name: str, measures: Mapping[str, Measure], asked: Sequence[int], level: float, method: Method
) -> ByMarker:
    kind: IntervalKind = "credible" if method == "equal-tailed" else "confidence"
    found: dict[str, list[Estimate]] = {marker: [] for marker in measures}
    for marker, measure in measures.items():
        for numbers in measure[:, asked].T:
            value, lower, upper = defined(numbers)
            found[marker].append(Estimate(name, value, lower, upper, kind, level, method=method))
    return found


def _keyed(
    name: str, found: ByMarker, thresholds: Sequence[str], lead: str = ""
) -> dict[str, Estimate]:
    """The first marker's also go without its name."""
    return {
        f"{name}[{tag}threshold={threshold}]": each
        for place, (marker, own) in enumerate(found.items())
        for tag in [""] * (place == 0) + [f"{lead}{marker},"] * bool(lead or len(found) > 1)
        for threshold, each in zip(thresholds, own, strict=True)
    }


def _table(
    found: Benefits,
    own: ByMarker,
    avoided: ByMarker,
    thresholds: Sequence[str],
    everyone: Sequence[float],
    note: str,
) -> Table:
    rows = [(name, place) for place in range(len(thresholds)) for name in own]
    first, shown = next(iter(own)), [own[name][place] for name, place in rows]
    columns: dict[str, Sequence[Cell]] = {
        "Threshold": [thresholds[i] if name == first else "" for name, i in rows],
        **({"Marker": [label(name) for name, _ in rows]} if len(own) > 1 else {}),
        "Rule": [found.rule_texts[name][i] for name, i in rows],
        "Net benefit": [Number(each.estimate, "proportion") for each in shown],
        **interval_columns(shown),
        "Treat all": [
            Number(everyone[i], "proportion") if name == first else "" for name, i in rows
        ],
        f"Avoided per 100 ({formats.interval_name(shown[0])})": [
            formats.with_interval(avoided[x][i], style="tenths") for x, i in rows
        ],
    }
    note += " Avoided: how many fewer interventions than by treating all, net of the cases missed."
    table = by_columns("Net benefit", columns, with_methods(note, shown))
    return replace(table, wide=True)


def _differences(
    found: Benefits, grid: Floats, gaps: ByMarker, thresholds: Sequence[str], level: float
) -> Section:
    first = next(iter(found.curves))
    names = {name: f"{label(first)} − {label(name)}" for name in gaps}
    curves = {(f"{first} − {name}", names[name]): found.differences[name] for name in gaps}
    shown = [each for own in gaps.values() for each in own]
    columns: dict[str, Sequence[Cell]] = {"Threshold": thresholds}
    columns |= {names[name]: list(map(formats.with_interval, own)) for name, own in gaps.items()}
    title = f"Differences in net benefit, with {formats.interval_name(shown[0])}s"
    table = by_columns(title, columns, with_methods("", shown), "differences")
    return Section(
        "Differences",
        [decision.difference_figure(grid, curves, band_caption(level, "confidence")), table],
    )


def _offers(sample: Panel | FollowUps, options: Options) -> list[Block]:
    are_risks = all(own.sign > 0 and x.min() >= 0 and x.max() <= 1 for own, x in markers_of(sample))
    if options.risk == "given" or not are_risks:
        return []
    offer = (
        "These values were fitted anew. If they are a model's predicted risks, that judges "
        "another model, and hides any miscalibration."
    )
    return [Note(offer, Suggestion("Use them as they are", {"risk": "given"}), is_offer=True)]


def run(sample: Panel | FollowUps, options: Options, progress: Progress) -> Result:
    level = options.level
    grid, places = decision.threshold_grid(
        options.threshold, _CENSORED_POINTS if options.time else _POINTS
    )
    thresholds, asked = list(places), list(places.values())
    found = benefits(sample, grid, asked, options, progress)
    method: Method = "mover-benefit" if options.method == "empirical" else "equal-tailed"
    curves = {name: each.benefit for name, each in found.curves.items()}
    spared = {name: 100 * each.avoided for name, each in found.curves.items()}
    own = _estimates("Net benefit", curves, asked, level, method)
    avoided = _estimates("Interventions avoided per 100", spared, asked, level, method)
    gaps = _estimates("Difference in net benefit", found.differences, asked, level, "padded-wald")
    first, everyone = (
        next(iter(own)),
        net_benefit.of_treating_all(found.prevalence, grid[asked]).tolist(),
    )
    keyed = _keyed("net_benefit", own, thresholds)

    share = formats.percent(float(f"{found.prevalence:.3g}"))
    note, warnings = f"For a prevalence of {share}.", found.warnings
    if isinstance(sample, FollowUps):
        note = (
            f"The risk of the event by {follow_up.when(sample.markers[0], options.at or 0)} is "
            f"{share}."
        )
        if any(x.estimate is None for by in (own, avoided) for each in by.values() for x in each):
            note += " A dash: nobody on one side of that rule was followed so long."
        warnings = follow_up.coding_warnings(sample.markers[0], bool(options.positive))
    names = {name: (f"Treat by {name}", f"Treat by {label(name)}") for name in own}
    caption = band_caption(level, own[first][0].interval)
    blocks: list[Block] = [
        *_offers(sample, options),
        decision.decision_figure(
            grid, {names[x]: curves[x] for x in own}, found.prevalence, caption
        ),
        decision.avoided_figure(grid, {names[x]: spared[x] for x in own}, caption),
        _table(found, own, avoided, thresholds, everyone, f"{note} {text.source_note(options)}"),
    ]
    draws = found.curves[first].draws
    return Result(
        title=f"Decision curve of {series(map(label, own))} ({methods.METHODS[options.method]})",
        summary=text.SUMMARY,
        estimates=keyed
        | _keyed("interventions_avoided", avoided, thresholds)
        | _keyed("net_benefit_difference", gaps, thresholds, f"{first},"),
        headline=None,
        sections=[
            Section("Usefulness", blocks),
            *([_differences(found, grid, gaps, thresholds, level)] if gaps else []),
        ],
        warnings=warnings,
        details={"prevalence": found.prevalence},
        methods=text.methods(sample, found, options),
        findings=text.findings(sample, found, grid[asked].tolist(), own, gaps, everyone),
        draws={} if draws is None else dict(zip(keyed, draws.T[asked], strict=True)),
    )


def is_quick(sample: Panel | FollowUps, options: Options) -> bool:
    if isinstance(sample, FollowUps):
        return len(sample.markers) * sample.n["subjects"] <= _QUICK_FOLLOWED
    return source.is_quick(sample.series[0].sample, options)


def rehearse() -> None:
    logistic.rehearse()
    methods.rehearse()


ANALYSIS = Analysis(
    name="decision-curve",
    question=source.USEFULNESS,
    method="Decision curve",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=is_quick,
    needs_kernels=lambda options: options.risk == "logistic" or source.needs_kernels(options),
    early=Early(lambda sample, options: not source.needs_kernels(options), logistic.rehearse),
)
