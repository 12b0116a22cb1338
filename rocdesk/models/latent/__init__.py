"""Accuracy when the true status is unknown."""
