"""Simulations of bias, coverage and power."""
