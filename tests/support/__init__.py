"""Inputs and readers that many tests use."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
