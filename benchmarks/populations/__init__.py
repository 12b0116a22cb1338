"""Simulated populations whose true values are known."""
