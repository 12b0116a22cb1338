"""The order to propose for categories. It depends on their names alone, never on the rows."""

import re
from collections.abc import Iterable, Sequence

from rocdesk.data.text.numbers import category_key, plain_number

# Codings whose meaning is plain: (cases, controls).
PLAIN_CODINGS = [
    ("1", "0"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("case", "control"),
    ("cases", "controls"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("present", "absent"),
    ("diseased", "healthy"),
    ("abnormal", "normal"),
    ("malignant", "benign"),
]
_NOTHING = "-, –, −, 0, neg, negative, nil, no, none, absent"
_DOUBTFUL = "borderline, equivocal, indeterminate, questionable, uncertain, unsure"
# Lowest first. Semicolons separate the steps, and commas the words for one step.
_SCALES_AS_TEXT = [
    *(f"{control}; {_DOUBTFUL}; {case}" for case, control in PLAIN_CODINGS),
    f"{_NOTHING}; trace, tr, ±, +/-, +-, (+); +, 1+, 1; ++, 2+, 2; +++, 3+, 3; ++++, 4+, 4",
    f"{_NOTHING}, non-reactive, nonreactive, not detected; {_DOUBTFUL}, trace; "
    "weak, weak positive, weakly positive; pos, positive, yes, present, reactive, detected; "
    "strong, strong positive, strongly positive",
    f"{_NOTHING}; very low; low; normal, medium, med, mid, middle, intermediate, moderate; high; "
    "very high",
    f"{_NOTHING}, normal, healthy; trace, minimal; slight, mild, weak, small; moderate, medium; "
    "marked, severe, strong, large; very severe, critical",
    "never; rarely, seldom; sometimes, occasionally; often, frequently; always",
    "never; former; current",
    *(
        f"definitely {control}; probably {control}; possibly {control}; {_DOUBTFUL}; "
        f"possibly {case}; probably {case}; definitely {case}"
        for case, control in PLAIN_CODINGS
    ),
]
_SCALES = [
    {word: step for step, words in enumerate(text.split("; ")) for word in words.split(", ")}
    for text in _SCALES_AS_TEXT
]
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROMAN_GRADE = re.compile(rf"(.* )?({'|'.join(_ROMAN)})( ?[a-d]\d?)?")
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)")
_SIDES = {"<": -1, "<=": -1, "≤": -1, ">": 1, ">=": 1, "≥": 1}

# The text before a name's first number, that number, -1 or 1 for "<" or ">", and what follows.
_Parts = tuple[str, float, int, list[str | float]]


def _parts(key: str) -> _Parts | None:
    """A name such as "4a", "T2", "<10" or "1:160" taken apart, unless it has no number."""
    if (number := plain_number(key)) is not None:
        return "", number, 0, []
    prefix, *rest = _NUMBER.split(key)
    if not rest:
        return None
    side = _SIDES.get(prefix.strip(), 0)
    following = [float(piece) if place % 2 else piece for place, piece in enumerate(rest[1:])]
    return "" if side else prefix.strip(), float(rest[0]), side, following


def _numbered(keys: Iterable[str]) -> dict[str, _Parts]:
    """The names that have a number. Roman ones count if two names have one: "X" alone is none."""
    spelt = {key: key for key in keys}
    grades = [grade for key in spelt if (grade := _ROMAN_GRADE.fullmatch(key))]
    if len(grades) > 1:
        for grade in grades:
            spelt[grade[0]] = f"{grade[1] or ''}{_ROMAN.index(grade[2]) + 1}{grade[3] or ''}"
    return {key: parts for key, text in spelt.items() if (parts := _parts(text))}


def _steps(keys: Iterable[str]) -> dict[str, int]:
    """The places of those names on the scale of words that has most of them, if it has two."""
    known = set(keys)
    scale = max(_SCALES, key=lambda scale: len(known.intersection(scale)))
    steps = {word: step for word, step in scale.items() if word in known}
    has_words = any(plain_number(word) is None for word in steps)
    return steps if len(steps) > 1 and has_words else {}


def natural_order(names: Sequence[str]) -> list[str]:
    """Words of a known scale, then names by their numbers, then the rest alphabetically."""
    keys = {name: category_key(name) for name in names}
    steps, numbered = _steps(keys.values()), _numbered(keys.values())
    if len(numbered) == len(keys):
        steps = {}

    def place(name: str) -> tuple[int, int | _Parts, str]:
        key = keys[name]
        if key in steps:
            return 0, steps[key], key
        return (1, numbered[key], key) if key in numbered else (2, 0, key)

    return sorted(names, key=place)


def has_plain_order(names: Sequence[str]) -> bool:
    """Whether the names themselves say which is higher, so that the alphabet plays no part."""
    keys = set(map(category_key, names))
    numbered = _numbered(keys)
    if len(numbered) == len(keys):
        return len({prefix for prefix, *_ in numbered.values()}) == 1
    return len(set(_steps(keys).values())) == len(keys)
