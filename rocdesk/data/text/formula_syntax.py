"""The text of a formula to a tree. Nothing here, or after it, runs the text as code."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rocdesk.errors import InputError

MOST_TOKENS = 2000
_DEEPEST = 100
_NAME = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)|(?P<name>{_NAME})
    |\[(?P<column>(\]\]|[^\]])+)\]|(?P<text>"(""|[^"])*"|'[^']*'|“[^”]*”)
    |(?P<sign><=|>=|<>|!=|==|\*\*|[-−+*/^()<>=,;≤≥≠&|])|(?P<other>\S)""",
    re.VERBOSE,
)
_SPELLINGS = {
    **{"==": "=", "!=": "<>", "≠": "<>", "≤": "<=", "≥": ">=", "**": "^", "−": "-", ";": ","},
    **{"&": "and", "|": "or", "and": "and", "or": "or", "not": "not"},
}
COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
_STRENGTHS = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_STRENGTHS |= dict.fromkeys(COMPARISONS, 4)
_PREFIXES = {"not": ("not", 3), "-": ("negate", 7), "+": ("keep", 7)}


@dataclass(frozen=True)
class Reference:
    name: str


@dataclass(frozen=True)
class Call:
    """A function or an operator."""

    name: str
    arguments: tuple["Node", ...]


Node = Reference | Call | float | str


class _Token(NamedTuple):
    kind: str
    text: str
    span: tuple[int, int]


def _tokens(formula: str) -> Iterator[_Token]:
    for count, found in enumerate(_TOKEN.finditer(formula)):
        if count > MOST_TOKENS:
            raise InputError(f"The formula has more than {MOST_TOKENS:,} parts. Split it up.")
        kind = found.lastgroup or ""
        text = found[kind]
        if kind == "sign" or (kind == "name" and text.lower() in _SPELLINGS):
            kind, text = "sign", _SPELLINGS.get(text.lower(), text)
        elif kind == "name":
            kind = "function" if formula[found.end() :].lstrip().startswith("(") else "column"
        elif kind == "column":
            text = text.replace("]]", "]")
        yield _Token(kind, text, found.span())
    yield _Token("end", "", (len(formula), len(formula)))


class _Parser:
    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._tokens = list(_tokens(formula))[::-1]

    def _accept(self, sign: str) -> bool:
        return self._tokens[-1][:2] == ("sign", sign) and bool(self._tokens.pop())

    def _mistake(self, wanted: str) -> InputError:
        kind, _, (start, end) = self._tokens[-1]
        found = f"has “{self._formula[start:end]}” at character {start + 1}"
        return InputError(
            f"The formula {'ends' if kind == 'end' else found} where {wanted} should be. "
            'Write a name with spaces as [mean radius], and text as "yes".'
        )

    def whole(self) -> Node:
        self._accept("=")
        tree = self._expression(0, 0)
        if self._tokens[-1].kind != "end":
            raise self._mistake("an operator such as + or *")
        return tree

    def _expression(self, weakest: int, depth: int) -> Node:
        left, compared = self._operand(depth), False
        while (sign := self._tokens[-1]).kind == "sign" and _STRENGTHS.get(sign.text, 0) > weakest:
            if compared and sign.text in COMPARISONS:
                raise InputError("Compare two things at a time, as in 40 < age and age < 60.")
            compared, depth = sign.text in COMPARISONS, depth + 1
            self._tokens.pop()
            # Powers group from the right.
            right = self._expression(_STRENGTHS[sign.text] - (sign.text == "^"), depth)
            left = Call(sign.text, (left, right))
        return left

    def _operand(self, depth: int) -> Node:
        if depth > _DEEPEST:
            raise InputError("The formula has too many steps. Split it over several columns.")
        for sign, (name, strength) in _PREFIXES.items():
            if self._accept(sign):
                return Call(name, (self._expression(strength, depth + 1),))
        if self._accept("("):
            inner = self._expression(0, depth + 1)
            self._close()
            return inner
        if self._tokens[-1].kind in ("sign", "other", "end"):
            raise self._mistake("a column, a number or a text")
        kind, text, _ = self._tokens.pop()
        if kind == "function":
            arguments: list[Node] = []
            while self._accept("," if arguments else "("):
                arguments.append(self._expression(0, depth + 1))
            self._close()
            return Call(text.lower(), tuple(arguments))
        if kind == "column":
            return Reference(text)
        return float(text) if kind == "number" else text[1:-1].replace('""', '"').strip()

    def _close(self) -> None:
        if not self._accept(")"):
            raise self._mistake("a closing bracket")


@lru_cache(256)
def parse(formula: str) -> Node:
    return _Parser(formula).whole()


def inputs_of(formula: str) -> list[str]:
    return [token.text for token in _tokens(formula) if token.kind == "column"]


def quoted(name: str) -> str:
    """A column's name as a formula writes it."""
    is_plain = re.fullmatch(_NAME, name) and name.lower() not in _SPELLINGS
    return name if is_plain else f"[{name.replace(']', ']]')}]"


def with_names(formula: str, rename: Callable[[str], str]) -> str:
    for kind, name, (start, end) in reversed(list(_tokens(formula))):
        if kind == "column" and (new := rename(name)) != name:
            plain = formula[start] != "["
            spelt = quoted(new) if plain else f"[{new.replace(']', ']]')}]"
            formula = formula[:start] + spelt + formula[end:]
    return formula
