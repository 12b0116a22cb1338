"""Figures, tables, sentences and warnings that several questions use."""
