"""A result as JSON or as plain text."""

import json
import math
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from rocdesk.results import formats
from rocdesk.results.tree import Note, Result, Table
from rocdesk.results.user_text import visible, without_controls


def _without_nan(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def json_content(result: Result) -> dict[str, object]:
    return {
        "analysis": result.analysis,
        "n": result.n,
        "estimates": {name: asdict(estimate) for name, estimate in result.estimates.items()},
        "headline": result.headline,
        "summary": result.summary,
        "coding": result.coding,
        "methods": result.methods,
        "findings": result.findings,
        "warnings": [warning.text for warning in result.warnings],
        "details": result.details,
        "options": result.options,
        "seconds": result.seconds,
        "version": result.version,
    }


def as_json(content: object) -> str:
    return json.dumps(_without_nan(content), indent=2, allow_nan=False)


def for_terminal(text: str) -> str:
    """No name in it can then act as a command to the terminal, or turn a rule round."""
    return visible(text)


def _paragraph(text: str) -> str:
    return textwrap.fill(without_controls(text), 96)


def _width(text: str) -> int:
    """Marks and accents take no column of their own."""
    if text.isascii():
        return len(text)
    return sum(unicodedata.category(each) not in ("Cf", "Mn") for each in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _table(table: Table) -> str:
    rows = [list(table.columns), *([formats.cell(cell) for cell in row] for row in table.rows)]
    rows = [[without_controls(text) for text in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(_padded, row, widths)).rstrip() for row in rows]
    return "\n".join(filter(None, [table.title, *lines, _paragraph(table.note)]))


def as_text(result: Result, under_title: Sequence[str] = ()) -> str:
    parts = ["\n".join([result.title, *under_title])]
    if headline := formats.headline_of(result):
        parts.append("{} ({})".format(*headline))
    parts += [_paragraph(result.summary), _paragraph(result.coding)]
    parts += [_paragraph(f"Warning: {warning.text}") for warning in result.warnings]
    for section in result.sections:
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(_table(block))
            elif isinstance(block, Note):
                parts.append(_paragraph(block.text))
    return for_terminal("\n\n".join(parts))
