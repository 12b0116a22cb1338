"""Everything in rocdesk that works without a window."""

from rocdesk import runtime

__version__ = "0.3.0"

runtime.before_numpy()
