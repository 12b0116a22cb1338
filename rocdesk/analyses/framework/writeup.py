"""The sentences that every analysis's methods and results paragraphs are built from.

Each takes what was really computed, so that the text follows every option and fallback.
`sampling` has those about Markov chains. A manuscript says each sentence once, so what several
analyses have in common must be worded here, and alike for all.
"""

from collections.abc import Iterable, Mapping

from rocdesk.data.samples.coding import Coding, has_group_names
from rocdesk.data.samples.panel import Panel, Status, markers_by_sign
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.data.text.lists import series
from rocdesk.models.core.spans import Span
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Estimate, Interval, Number, Style

AUC = "area under the ROC curve (AUC)"
WILSON = "Wilson's score intervals (Wilson, 1927)"
_ANY_VALUE = "value of any variable in the analysis"


class Paragraph(str):
    """Text that keeps the list of its sentences, so that paragraphs can be merged."""

    sentences: tuple[str, ...] = ()


def sentences_of(text: str) -> tuple[str, ...]:
    return text.sentences if isinstance(text, Paragraph) else (text,)


def paragraph(*parts: object) -> str:
    """Sentences and paragraphs, joined. A part can follow `condition and`: false ones drop out."""
    sentences = [x for part in parts if part and isinstance(part, str) for x in sentences_of(part)]
    joined = Paragraph(" ".join(sentences))
    joined.sentences = tuple(sentences)
    return joined


def merged(texts: Mapping[str, str]) -> str:
    """Each sentence once. One that not all paragraphs have names those that do."""
    order: list[str] = []
    holders: dict[str, list[str]] = {}
    for name, text in texts.items():
        place, own = 0, dict.fromkeys(filter(None, sentences_of(text)))
        for each in own:
            if each not in holders:
                while place < len(order) and order[place] not in own:
                    place += 1
                order.insert(place, each)
            holders.setdefault(each, []).append(name)
            place = order.index(each) + 1
    return paragraph(
        *(
            each if len(holders[each]) == len(texts) else f"For {series(holders[each])}: {each}"
            for each in order
        )
    )


def inseparable(*parts: object) -> str:
    """As `paragraph`, but a manuscript keeps or drops the sentences together.

    A remark such as "The fit was poor" must not be lost because another analysis made it too.
    """
    return " ".join(sentences_of(paragraph(*parts)))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def in_sentence(label: str) -> str:
    """Without its capital, unless it starts with an abbreviation."""
    return label if label[:2].isupper() else label[:1].lower() + label[1:]


def sentence(clause: str) -> str:
    """With a capital and a full stop, unless it is empty. It must not start with a user's name."""
    return f"{capitalised(clause)}." if clause else ""


def was(count: int, noun: str) -> str:
    """Such as "1 subject was" and "2 subjects were"."""
    return f"{formats.counted(count, noun)} {'was' if count == 1 else 'were'}"


def labels(columns: Iterable[str]) -> str:
    """Such as "Age and Sex"."""
    return series(map(vocabulary.label, columns))


def the_status() -> str:
    """Either "disease status" or "the outcome"."""
    return "disease status" if vocabulary.condition() == "disease" else "the outcome"


def chosen_rate(value: float) -> str:
    """A rate that the user gave, unrounded: "0.9" or "90%"."""
    return formats.percent(value) if vocabulary.current().percent else f"{value:g}"


def rate_range(low: float, high: float) -> str:
    return f"from {chosen_rate(low)} to {chosen_rate(high)}"


def span_text(span: Span) -> str:
    """Such as "specificity from 0.8 to 1"."""
    return f"{span.focus} {rate_range(span.low, span.high)}"


def _limits(estimate: Estimate, style: Style) -> str:
    """Nothing, where there is no estimate or no interval."""
    value = formats.cell(Number(estimate.estimate, style))
    limits = formats.cell(Interval(estimate.lower, estimate.upper, style))
    return "" if formats.ABSENT in (value, limits) else limits


def stated(
    estimate: Estimate, style: Style = "proportion", *, test: str | None = None, named: bool = True
) -> str:
    """Such as "0.790 (95% credible interval 0.712 to 0.861)".

    With `test`, which may be empty or such as "against 0.5", any p value is added. Unless `named`,
    the limits go without the interval's name.
    """
    value = formats.cell(Number(estimate.estimate, style))
    if value == formats.ABSENT:
        return "not estimable"
    parts = []
    if limits := _limits(estimate, style):
        parts.append(f"{formats.interval_name(estimate)} {limits}" if named else limits)
    if test is not None and estimate.p_value is not None:
        parts.append(paragraph(formats.p_clause(estimate.p_value), test))
    return f"{value} ({'; '.join(parts)})" if parts else value


def in_turn(estimates: Iterable[Estimate], styles: Iterable[Style] = ()) -> list[str]:
    """As `stated`, but an interval of the same kind as the one before goes without its name."""
    texts, last_named, given = [], "", iter(styles)
    for each in estimates:
        style: Style = next(given, "proportion")
        name = formats.interval_name(each)
        texts.append(stated(each, style, named=name != last_named))
        if _limits(each, style):
            last_named = name
    return texts


def _groups(status: str, coding: Coding, units: str = "subjects") -> str:
    cases, controls, left_out = (
        series((f"“{value}”" for value in values), "or")
        for values in (coding.cases, coding.controls, coding.left_out)
    )
    words = vocabulary.current()
    case_name, control_name = (f" ({x})" if x else "" for x in (words.cases, words.controls))
    return paragraph(
        f"{capitalised(the_status())} was given by the variable “{vocabulary.label(status)}”: "
        f"{units} with the value {cases} were cases{case_name} and those with {controls} were "
        f"controls{control_name}.",
        left_out and f"Those with {left_out} ({coding.others:,}) were left out.",
    )


def coding(status: Status, units: str = "subjects") -> str:
    return _groups(status.column, status.coding, units)


def _direction(markers: str, sign: int) -> str:
    side = "Higher" if sign > 0 else "Lower"
    return f"{side} values of {markers} were taken to indicate {vocabulary.condition()}."


def direction(marker: str, sign: int) -> str:
    return _direction(vocabulary.label(marker), sign)


def missing(excluded: int, needed: str = _ANY_VALUE, units: str = "subjects") -> str:
    """Nothing, if nothing was missing."""
    if not excluded:
        return ""
    return f"{units.capitalize()} with a missing {needed} were excluded (complete-case analysis)."


def design(sample: TwoGroups, needed: str = _ANY_VALUE, excluded: int = 0) -> str:
    """How a methods paragraph starts: the coding, the direction and missing values.

    `excluded` counts any subjects that the sample does not know of.
    """
    return paragraph(
        _groups(sample.status, sample.coding),
        direction(sample.marker, sample.sign),
        missing(sample.excluded + excluded, needed),
    )


def directions(signs: Mapping[str, int]) -> str:
    """Of several markers."""
    return paragraph(*(_direction(which, sign) for sign, which in markers_by_sign(signs).items()))


def panel_design(panel: Panel, subject: str | None) -> str:
    """As `design`. `subject` is the column that tells whose each row is, if there is one."""
    status, units = panel.status, "observations" if subject else "subjects"
    signs = {each.sample.marker: each.sample.sign for each in panel.series}
    return paragraph(
        coding(status, units),
        directions(signs),
        subject
        and f"Observations were clustered by {vocabulary.label(subject)}, and had equal weight.",
        missing(panel.n["excluded"], units=units),
    )


def group_sizes(cases: int, controls: int) -> str:
    """To go in brackets: "41 cases and 72 controls", or the same under the user's names."""
    if has_group_names():
        control_name, case_name = vocabulary.groups()
        return f"{case_name}, n = {cases:,}; {control_name}, n = {controls:,}"
    return f"{formats.counted(cases, 'case')} and {formats.counted(controls, 'control')}"


def included(n: Mapping[str, int], noun: str = "subject") -> str:
    """How a results paragraph starts. `n` counts "cases", "controls" and "excluded".

    Where it also counts "subjects", each of those may have several observations.
    """
    cases, controls = n["cases"], n["controls"]
    ending = f"{excluded(n.get('excluded', 0))}."
    if others := n.get("other_classes"):
        verb = "was" if others == 1 else "were"
        ending += f" A further {others:,} had another status and {verb} left out."
    sizes = group_sizes(cases, controls)
    if "subjects" not in n:
        return f"The analysis included {formats.counted(cases + controls, noun)} ({sizes}){ending}"
    if not has_group_names():
        sizes = f"{cases:,} with and {controls:,} without {vocabulary.condition()}"
    return (
        f"The analysis included {cases + controls:,} observations ({sizes}) on "
        f"{n['subjects']:,} subjects{ending}"
    )


def excluded(count: int) -> str:
    """A clause that ends the sentence on who was analysed."""
    return f", after excluding {count:,} with missing data" if count else ""


def credible(level: float, point: str = "means") -> str:
    return (
        f"Estimates are posterior {point} with equal-tailed {formats.percent(level)} credible "
        "intervals."
    )
