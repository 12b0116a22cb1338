"""Named interval methods, each with its source."""
