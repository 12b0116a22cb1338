"""Binormal models of a marker or of ratings."""
