"""Summaries of one variable in two groups, and tests of whether the groups differ."""
