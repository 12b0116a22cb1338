"""Everything in rocdesk that works without a window."""

__version__ = "0.3.0"
