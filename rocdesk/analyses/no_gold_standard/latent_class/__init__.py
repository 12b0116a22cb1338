"""Several yes/no tests, of which none is a gold standard."""
