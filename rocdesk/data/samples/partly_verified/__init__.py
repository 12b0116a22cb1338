"""Studies in which only some had the reference standard."""
