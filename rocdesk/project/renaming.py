"""Follows a column's new name into the texts and keys that mention it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.formula_syntax import with_names
from rocdesk.data.text.numbers import category_key
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Result


def renamings(old: Dataset | None, new: Dataset) -> list[tuple[str, str]]:
    if old is None or len(old.columns) != len(new.columns):
        return []
    return [
        (was.name, now.name)
        for was, now in zip(old.columns, new.columns, strict=True)
        # A newer file's other column in the same place is no renaming.
        if was.imported_as == now.imported_as
        and was.name not in new.by_name
        and now.name not in old.by_name
    ]


def reassigned(text: str, old: str, new: str) -> str:
    """Text such as "age=40,55; sex=female", with a column's new name."""

    def renamed(found: re.Match[str]) -> str:
        return found[1] + new if category_key(found[2]) == category_key(old) else found[0]

    return re.sub(r"((?:^|;)\s*)([^;=]*?)(?=\s*=)", renamed, text)


def renamed_values(
    analysis: Analysis, given: Mapping[str, Any], old: str, new: str
) -> dict[str, Any]:
    """An analysis's options, with a column's new name."""
    values = dict(given)
    for option in analysis.settings:
        value = values.get(option.name)
        if option.kind in ("column", "columns") and value == old:
            values[option.name] = new
        elif option.kind == "columns" and isinstance(value, list | tuple):
            values[option.name] = [new if each == old else each for each in value]
        elif option.kind == "condition" and value:
            values[option.name] = with_names(value, lambda name: new if name == old else name)
        elif option.kind in ("text", "texts") and isinstance(value, str):
            values[option.name] = reassigned(value, old, new)
        elif option.kind == "texts" and value:
            values[option.name] = [reassigned(each, old, new) for each in value]
    return values


def rekeyed(key: str, old: str, new: str) -> str:
    """A figure's key may name a column, as in "auc-by-age", "roc-age=40" and "roc[sex=male]"."""
    name = re.escape(old)
    return re.sub(
        rf"(?:(?<=-by-)|(?<=^plot-)){name}(?=$|\[)|(?<=[-\[,@]){name}(?= ?=)", lambda _: new, key
    )


def retitled(title: str, old: str, new: str) -> str:
    """The title of a split result's section starts with the column, as in "sex = male"."""
    return rekeyed(f"@{title}", old, new)[1:]


def with_figures_rekeyed(result: Result, old: str, new: str) -> Result:
    """So that edits still apply until the rerun. An explorer's key ends in its section's title."""
    sections = [
        replace(
            section,
            title=retitled(section.title, old, new),
            blocks=[
                replace(each, key=rekeyed(each.key, old, new)) if isinstance(each, Figure) else each
                for each in section.blocks
            ],
        )
        for section in result.sections
    ]
    return replace(result, sections=sections)
