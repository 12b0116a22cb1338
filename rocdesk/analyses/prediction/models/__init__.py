"""Logistic risk models: one to derive and validate, or two nested ones to compare."""
