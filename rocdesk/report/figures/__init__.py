"""Draws a figure for print, with matplotlib."""
