"""Cells, columns and datasets, and the table of subjects that an analysis sees."""
