"""Finds fonts that hold every character of a figure, and measures and wraps text in them."""

import contextlib
import functools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from matplotlib.font_manager import (
    FontEntry,
    FontProperties,
    findSystemFonts,
    fontManager,
    get_font,
    weight_dict,
)
from matplotlib.textpath import text_to_path

from rocdesk.results.user_text import spelt_out, without_direction_marks

_BUNDLED = "DejaVu Sans"
_JOURNALS_ASK_FOR = ("Arial", "Liberation Sans")
_WIDE_COVERAGE = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
)
LEADING = 1.25


def _add_new_fonts() -> None:
    """matplotlib lists the fonts on its first run, and would never see one installed later."""
    for path in sorted({*findSystemFonts()} - {each.fname for each in fontManager.ttflist}):
        with contextlib.suppress(Exception):  # a font that it cannot read fails in many ways
            fontManager.addfont(path)


def _irregularity(face: FontEntry) -> tuple[bool, bool, int]:
    """A family's faces differ in their scripts: DejaVu Sans has no slanted Arabic."""
    weight = weight_dict[face.weight] if isinstance(face.weight, str) else face.weight
    return face.style != "normal", face.stretch != "normal", abs(weight - 400)


@functools.cache
def _files() -> dict[str, str]:
    """The regular face of each installed family, the likeliest stand-ins first."""
    _add_new_fonts()
    faces = sorted(fontManager.ttflist, key=_irregularity, reverse=True)
    files = {each.name: each.fname for each in faces if "Last Resort" not in each.name}
    order = sorted(files, key=lambda name: ("Sans" not in name, name))
    return {name: files[name] for name in (_BUNDLED, *_WIDE_COVERAGE, *order) if name in files}


@functools.cache
def _characters(family: str) -> frozenset[int]:
    try:
        return frozenset(get_font(_files()[family]).get_charmap())
    except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
        return frozenset()


@functools.cache
def _family_with(character: str) -> str | None:
    return next((name for name in _files() if ord(character) in _characters(name)), None)


@dataclass(frozen=True)
class Type:
    """Font families, in the order in which a character is looked for, and a size in points."""

    families: tuple[str, ...]
    size: float

    @classmethod
    def for_texts(cls, family: str, size: float, texts: Iterable[str]) -> "Type":
        wanted = (family, *_JOURNALS_ASK_FOR, _BUNDLED)
        families = [next(n for n in wanted if n in _files() and ord("0") in _characters(n))]
        for character in sorted(set("−…" + "".join(map(printable, texts))) - {"\n"}):
            if not any(ord(character) in _characters(name) for name in families):
                families.append(_family_with(character) or _BUNDLED)
        return cls(tuple(families), size)

    @property
    def line(self) -> float:
        return LEADING * self.size

    def is_truetype(self, text: str) -> bool:
        """Whether every character of the text comes from a TrueType file."""
        used = {
            next((name for name in self.families if ord(each) in _characters(name)), _BUNDLED)
            for each in text
        }
        return all(Path(_files()[name]).suffix.lower() == ".ttf" for name in used)

    def font(self, bold: bool = False) -> FontProperties:
        return _font(self, bold)

    def width(self, text: str, bold: bool = False) -> float:
        return max(_width(self, line, bold) for line in text.split("\n"))

    def wrapped(self, text: str, room: float, bold: bool = False) -> str:
        """Broken between words, and within a word that is too long, as Chinese text is."""
        text = printable(text)
        if self.width(text, bold) <= room:
            return text
        lines = []
        for paragraph in text.split("\n"):
            lines.append("")
            for word in re.findall(r"\S+\s*", paragraph):
                for piece in [word] if self.width(word.rstrip(), bold) <= room else word:
                    if lines[-1] and self.width((lines[-1] + piece).rstrip(), bold) > room:
                        lines.append("")
                    lines[-1] += piece
        return "\n".join(line.strip() for line in lines)

    def height(self, text: str) -> float:
        return self.line * (text.count("\n") + 1) if text else 0


@functools.cache
def _font(kind: Type, bold: bool) -> FontProperties:
    weight = "bold" if bold else "normal"
    return FontProperties(family=list(kind.families), size=kind.size, weight=weight)


@functools.lru_cache(4096)
def _width(kind: Type, line: str, bold: bool) -> float:
    return text_to_path.get_text_width_height_descent(line, kind.font(bold), False)[0]


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Zl", "Zp")


def is_undrawable(character: str) -> bool:
    """Whether it should be seen, and no installed font has it."""
    if character.isascii() or _is_control(character) or not without_direction_marks(character):
        return False
    return _family_with(character) is None


def printable(text: str) -> str:
    """Control characters become spaces, and those that no installed font has become their codes."""

    def shown(character: str) -> str:
        if character != "\n" and _is_control(character):
            return " "
        return spelt_out(character) if is_undrawable(character) else character

    return "".join(map(shown, without_direction_marks(text)))
