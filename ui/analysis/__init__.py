"""The panel of an analysis, and its running."""
