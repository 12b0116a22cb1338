"""Options that give each of several columns or groups a value, as in “a=1; b=2”."""

from collections.abc import Sequence

from rocdesk.data.table.table import find_name
from rocdesk.errors import InputError


def by_name(
    texts: Sequence[str], names: Sequence[str], what: str, noun: str, may_share: bool = True
) -> dict[str, str]:
    """`what` is such as "cut-off (--cutoff)". If they `may_share`, a bare value is for all."""
    own: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not name and len(names) > 1 and not may_share:
            raise InputError(
                f"Say which {noun} the {what} “{text}” is for, as in {names[0]}={text}."
            )
        if name or len(names) == 1:
            name = find_name("This analysis", names, name or names[0], noun)
        if name in own or not value:
            raise InputError(f"Give {f'“{name}”' if name else f'each {noun}'} one {what}, or none.")
        own[name] = value
    shared = dict.fromkeys(names, own.pop("")) if "" in own else {}
    return shared | own
