"""Shows users' names in a sentence without letting them change how the sentence reads.

Left alone, a Hebrew or Arabic name carries its direction over to the signs and numbers beside it,
and "name ≥ 10" is shown as "10 ≥ name" (Unicode Standard Annex 9, rules W2, W7 and N1). So each
right-to-left phrase gets a left-to-right mark on both sides. Unicode's isolates would do the same,
but Word's format does not provide for them (ECMA-376, part 1, annex I.7).
"""

import re

LEFT_TO_RIGHT_MARK = "\u200e"

# XML cannot hold most of these, no font draws any of them, and a terminal would obey some.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")

# The blocks that Unicode reserves for right-to-left scripts.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
_ACCENT_OR_JOINER = "[\u0300-\u036f\u200c\u200d]"
_WORD = rf"""{_LETTER}(?:[-_./'"]?(?:{_LETTER}|[0-9])|{_ACCENT_OR_JOINER})*"""
# A number that stands apart belongs to a name only between two of its words.
_PHRASE = re.compile(rf"({_WORD}(?:[ \xa0](?:[0-9]+ )?{_WORD})*)")


def spelt_out(character: str) -> str:
    r"""Its code, as in \x07 or \u8840."""
    return ascii(character)[1:-1]


def without_controls(text: str) -> str:
    """With each control character but the tab and the line break spelt out."""
    return _UNPRINTABLE.sub(lambda found: spelt_out(found[0]), text.replace("\r\n", "\n"))


def without_direction_marks(text: str) -> str:
    """They are invisible, and one left open in a name would turn the rest of its sentence round."""
    return _DIRECTION_CONTROLS.sub("", text)


def by_direction(text: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a right-to-left phrase."""
    return [(piece, place % 2 == 1) for place, piece in enumerate(_PHRASE.split(text)) if piece]


def isolated(text: str) -> str:
    """Reads from left to right, but for the inside of each phrase. Doing it twice is harmless."""
    if text.isascii():
        return text
    marked = rf"{LEFT_TO_RIGHT_MARK}\1{LEFT_TO_RIGHT_MARK}"
    return _PHRASE.sub(marked, without_direction_marks(text))


def visible(text: str) -> str:
    """For a page, the screen or a terminal."""
    return isolated(without_controls(text))


def for_spreadsheet(text: str) -> str:
    """A name alone in its cell needs no marks, and with them a look-up would not find it."""
    bare = without_direction_marks(without_controls(text))
    return bare if _PHRASE.fullmatch(bare) else isolated(bare)


def font_notice(undrawable: list[str], outcome: str) -> str:
    """Names characters by their codes, since a message could not show them either."""
    if not undrawable:
        return ""
    codes = ", ".join(f"U+{ord(each):04X}" for each in undrawable[:12])
    if len(undrawable) > 12:
        codes += f" and {len(undrawable) - 12} more"
    return (
        f"No usable font on this computer has these characters: {codes}. {outcome} "
        "Install a font for their script and restart rocdesk, or change the text."
    )
