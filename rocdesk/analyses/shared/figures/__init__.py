"""Kinds of figure that several questions draw."""
