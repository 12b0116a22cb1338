"""Scores that combine several markers."""
