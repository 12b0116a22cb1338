"""What the user believes about a proportion, checked."""

from rocdesk.errors import InputError
from rocdesk.models.latent.beliefs import Belief


def belief(name: str, mode: float | None, bound: float | None, whose: str = "") -> Belief | None:
    """`name` is that of the options, and `whose` is such as " of “stool”"."""
    if mode is None and bound is None:
        return None
    if mode is None or bound is None:
        raise InputError(
            f"A prior on the {name}{whose} needs both its most likely value "
            f"(--likely-{name}) and a "
            f"bound of which you are 95% sure (--{name}-bound)."
        )
    found = Belief(mode, bound)
    if found.shapes is None:
        fault = "too close to" if abs(mode - bound) < 0.01 else "too far from"
        raise InputError(
            f"No prior on the {name}{whose} can say “{found}”: the bound (--{name}-bound) is "
            f"{fault} the most likely value."
        )
    return found
