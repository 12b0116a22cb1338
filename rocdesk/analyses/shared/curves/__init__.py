"""Partial areas, readings and bands of a ROC curve."""
