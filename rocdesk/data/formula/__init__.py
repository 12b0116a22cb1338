"""Formulas for computed columns and filters."""
