"""Tests that are positive or negative: comparing two, and how far two agree."""
