"""Figures of the user's own, put together from those of the results."""
