"""The `sample-size` analysis."""

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.sample_size.goals import AUC_GOALS, PLANS, Plan
from rocdesk.analyses.sample_size.options import Options
from rocdesk.analyses.shared.figures.roc import level_line
from rocdesk.arrays import Floats
from rocdesk.errors import InputError
from rocdesk.models.planning import power
from rocdesk.models.planning.power import MOST_SUBJECTS
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Axis, Figure, Line, Mark, Points, summaries
from rocdesk.results.tree import Cell, Estimate, Note, Number, Result, Section, Table
from rocdesk.task import Progress

_RELIABLE_FROM = 20


def _figure(plan: Plan, cases: int, noun: str, target: float, achieved: float) -> Figure:
    sizes = np.unique(np.linspace(max(2, cases / 5), 2 * cases + 4, 200).round())
    curves = {name: outcome(sizes) for name, outcome in plan.outcomes.items()}
    marks: list[Mark] = [level_line(sizes[0], sizes[-1], target)]
    marks += [
        Line(sizes, y, name if len(curves) > 1 else "", style)
        for style, (name, y) in enumerate(curves.items())
    ]
    marks.append(Points(np.array([float(cases)]), np.array([achieved]), large=True))
    top = 1.0 if noun == "Power" else 1.05 * max(target, *(float(y.max()) for y in curves.values()))
    caption = "The dot is this study, and the level line the target."
    return Figure(
        "power",
        f"{noun} by sample size",
        Axis(vocabulary.groups()[1], (0, sizes[-1])),
        Axis(noun, (0, top)),
        summaries(marks),
        caption,
    )


def _methods(plan: Plan, options: Options, by_width: bool) -> str:
    if options.cases:
        noun = "width expected" if by_width else "power"
        task = f"With {options.cases:,} cases given, the calculation found the {noun} {plan.aim}."
    else:
        target = (
            f"a full width of at most {options.width:g}"
            if by_width
            else f"a power of {formats.percent(options.power)}"
        )
        task = f"The sample size was chosen to give {target} {plan.aim}."
    return writeup.paragraph(
        task,
        options.goal in AUC_GOALS and "The AUC is the area under the ROC curve.",
        f"The method was {plan.method}.",
        f"There {'was' if options.ratio == 1 else 'were'} {options.ratio:g} "
        f"control{'s' if options.ratio != 1 else ''} per case, and no allowance for lost subjects.",
    )


def run(plan: Plan, options: Options, progress: Progress) -> Result:
    by_width = options.goal.endswith("width")
    noun, target = ("Width", options.width) if by_width else ("Power", options.power)

    def worst(cases: Floats) -> Floats:
        values = np.array([outcome(cases) for outcome in plan.outcomes.values()])
        return values.max(axis=0) if by_width else values.min(axis=0)

    cases = options.cases or power.fewest(
        lambda n: worst(n) <= target if by_width else worst(n) >= target
    )
    if cases is None:
        raise InputError(
            f"More than {MOST_SUBJECTS:,} cases would be needed {plan.aim}. Aim at a larger "
            "difference or a wider interval."
        )
    at = np.array([float(cases)])
    controls, achieved = int(options.controls(at)[0]), float(worst(at)[0])
    size, outcome = (
        f"{cases:,} cases and {controls:,} controls",
        f"{noun.lower()} {formats.proportion(achieved)}",
    )
    text, aside = (outcome.capitalize(), f"with {size}") if options.cases else (size, outcome)
    control_name, case_name = vocabulary.groups()
    estimates = {
        "cases": Estimate(case_name, cases),
        "controls": Estimate(control_name, controls),
        "total": Estimate("Total", cases + controls),
    }
    rows: list[list[Cell]] = [[x.label, Number(x.estimate, "count")] for x in estimates.values()]
    rows += [
        [
            f"{noun}, {name.lower()}" if len(plan.outcomes) > 1 else noun,
            Number(float(each(at)[0]), "proportion"),
        ]
        for name, each in plan.outcomes.items()
    ]
    estimates[noun.lower()] = Estimate(noun, achieved, text=text, limits_text=aside)
    rough = options.goal in AUC_GOALS and min(cases, controls) < _RELIABLE_FROM
    warning = Note(
        f"The formula is rough below {_RELIABLE_FROM} subjects in a group. Plan for more."
    )
    table = Table("The study", ["", "Value"], rows, "No allowance is made for lost subjects.")
    return Result(
        title="Sample size and power",
        summary=f"{size} give a {noun.lower()} of {formats.proportion(achieved)} {plan.aim}.",
        estimates=estimates,
        headline=noun.lower(),
        sections=[Section("Plan", [_figure(plan, cases, noun, target, achieved), table])],
        warnings=[warning] if rough else [],
        methods=_methods(plan, options, by_width),
        findings=writeup.paragraph(
            f"A study of {size} ({cases + controls:,} subjects in all) gives a {noun.lower()} of "
            f"{formats.proportion(achieved)}"
            f"{' for the wider interval' if options.goal == 'accuracy-width' else ''}.",
            options.goal == "two-aucs"
            and not options.correlation
            and "If the two tests are done on separate groups, each needs these numbers.",
        ),
    )


ANALYSIS = Analysis(
    name="sample-size",
    question="How many subjects do I need?",
    method="Sample size and power",
    options=Options,
    prepare=lambda table, options: PLANS[options.goal](options),
    run=run,
    is_quick=lambda plan, options: True,
    needs_data=False,
    unused=Options.unused,
)
