"""The one place where numbers become text."""

import math
from decimal import Decimal

from rocdesk.results import vocabulary
from rocdesk.results.tree import (
    Cell,
    Estimate,
    Interval,
    IntervalKind,
    Notated,
    Number,
    Result,
    SheetColumn,
    Style,
)

ABSENT = "–"


def proportion(value: float, digits: int | None = None) -> str:
    """With the vocabulary's decimals, and more where rounding would look like certainty."""
    digits = digits or vocabulary.current().digits
    if value <= 0 or value == 1:
        return f"{value:z.{digits}f}"
    for shown in range(digits, 5):
        if 0 != round(value, shown) != 1:
            return f"{value:.{shown}f}"
    return ">0.9999" if value > 0.5 else "<0.0001"


def rate(value: float) -> str:
    """A share of subjects, such as a sensitivity: a proportion, or if wished a percentage."""
    return cell(Number(value, "rate"))


def target(value: float) -> str:
    """A rate that the user chose, with no more digits than they gave it."""
    return percent(value) if vocabulary.current().percent else f"{value:g}"


def _in_percent(text: str) -> str:
    """From the proportion as it is written, so that both round alike."""
    number = text.lstrip("<>")
    return f"{text.removesuffix(number)}{Decimal(number).scaleb(2):f}%"


def at_most(value: float) -> str:
    """Three decimals, rounded up, for a sentence that says "no more than"."""
    return f"{math.ceil(1000 * value) / 1000:.3f}"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def p_clause(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {p_value(value)}"


def chance(share: float, draws: int = 1000) -> str:
    """A share of posterior draws can be 0 or 1; the probability that it stands for cannot."""
    step = max(1 / draws, 0.001)
    if step <= share <= 1 - step:
        return f"{share:.3f}"
    return f"over {1 - step:.3f}" if share > 0.5 else f"under {step:.3f}"


def general(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but whole numbers in full."""
    return f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e15 else f"{value:.{digits}g}"


def significant(value: float) -> str:
    """Three significant digits of any number, with their trailing zeros."""
    return f"{value:#.3g}" if 0 < abs(value) < 99.95 else general(value, 3)


def ratio(value: float) -> str:
    """Three significant digits, with their trailing zeros."""
    if value < 1e-3:
        return "<0.001" if value else "0"
    if value >= 1e9:
        return f"{value:.2e}"
    return f"{value:.{max(2 - math.floor(math.log10(value * 1.0005)), 0)}f}"


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def cutoff(value: float, looser: float) -> str:
    """The fewest digits (four at least) that keep a rule's meaning.

    The text lies at `value` or short of `looser`. Where that is the next observed value, the
    printed rule classifies every subject as `value` does.
    """
    if not math.isfinite(value) or math.isnan(looser) or looser == value:
        return exact(value)
    toward = math.copysign(1, looser - value)
    for digits in range(4, 16):
        nearest = float(general(value, digits))
        unit = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - digits + 1)
        for shown in (nearest, float(general(nearest + toward * unit, digits))):
            if 0 <= (shown - value) * toward < (looser - value) * toward:
                return exact(shown)
    return exact(value)


def cutoff_limits(lower: float, upper: float) -> str:
    """With digits enough to show their distance. An infinite limit lies beyond the data."""
    digits, width = 4, upper - lower
    if 0 < width < math.inf:
        digits = max(4, 2 + math.ceil(math.log10(max(abs(lower), abs(upper)) / width)))
    low, high = (general(each, min(digits, 17)) for each in (lower, upper))
    if math.isinf(lower):
        return "unbounded" if math.isinf(upper) else f"{high} or below"
    return f"{low} or above" if math.isinf(upper) else f"{low} to {high}"


def _number(value: float, style: Style, like: Notated) -> Number:
    return Number(value, style, digits=like.digits, percent=like.percent)


def cell(content: Cell) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, Interval):
        if content.lower is None or content.upper is None:
            return ABSENT
        lower, upper = (
            cell(_number(x, content.style, content)) for x in (content.lower, content.upper)
        )
        if ABSENT in (lower, upper):
            return ABSENT
        return f"wholly {lower}" if lower == upper and lower[0] in "<>" else f"{lower} to {upper}"
    if content.style == "ratio" and content.value == math.inf:
        return "∞"
    if content.value is None or not math.isfinite(content.value):
        return ABSENT
    match content.style:
        case "rate" if content.percent:
            return _in_percent(proportion(content.value, content.digits))
        case "proportion" | "rate":
            return proportion(content.value, content.digits)
        case "p":
            return p_value(content.value)
        case "count":
            return f"{content.value:,.0f}"
        case "tenths":
            return f"{content.value:,.1f}"
        case "thousandths":
            return f"{content.value:.3f}"
        case "fixed":
            return f"{content.value:.4f}"
        case "significant":
            return significant(content.value)
        case "ratio":
            return ratio(content.value)
        case _:
            return general(content.value)


def column_cell(column: SheetColumn, row: int) -> Cell:
    if column.values is None:
        return column.texts[row]
    value = float(column.values[row])
    if column.looser is not None:
        return cutoff(value, float(column.looser[row]))
    if column.upper is not None:
        upper = float(column.upper[row])
        return Interval(value, upper, column.style, digits=column.digits, percent=column.percent)
    return _number(value, column.style, column)


def with_interval(
    estimate: Estimate, usual: IntervalKind | None = None, style: Style = "proportion"
) -> str:
    """A proportion, or a difference of two, with its limits in brackets.

    An interval that is not of the `usual` kind, which a table has named, is named itself.
    """
    limits = cell(Interval(estimate.lower, estimate.upper, style))
    if estimate.estimate is None and limits == ABSENT:
        return ABSENT
    if usual and estimate.interval != usual:
        limits = f"{estimate.interval} interval {limits}"
    return f"{cell(Number(estimate.estimate, style))} ({limits})"


def in_units(estimate: Estimate) -> str:
    """A value of the marker with its limits, all to two digits of the interval's width."""
    value, lower, upper = (
        each or 0.0 for each in (estimate.estimate, estimate.lower, estimate.upper)
    )
    width = upper - lower
    if not 0 < width < math.inf:
        return general(value)
    digits = 1 - math.floor(math.log10(min(width, abs(value) or width)))
    texts = [f"{x:.{max(digits, 0)}f}" if digits < 8 else general(x) for x in (value, lower, upper)]
    return "{} ({} to {})".format(*texts)


def interval_heading(level: float, kind: IntervalKind) -> str:
    return f"{percent(level)} {kind} interval"


def interval_name(estimate: Estimate) -> str:
    return interval_heading(estimate.level, estimate.interval)


def headline(estimate: Estimate) -> tuple[str, str]:
    """The estimate and its interval, such as "AUC 0.790" and "95% credible interval …"."""
    value = ABSENT if estimate.estimate is None else proportion(estimate.estimate)
    limits = cell(Interval(estimate.lower, estimate.upper))
    if estimate.text is not None:
        return estimate.text, estimate.limits_text or "no interval"
    if limits == ABSENT:
        return f"{estimate.label} {value}", "no interval"
    return f"{estimate.label} {value}", f"{interval_name(estimate)} {limits}"


def headline_of(result: Result) -> tuple[str, str] | None:
    if not result.headline:
        return None
    with vocabulary.using(result.vocabulary):
        return headline(result.estimates[result.headline])
