"""Accuracy where only some of the subjects who were tested had the reference standard."""
