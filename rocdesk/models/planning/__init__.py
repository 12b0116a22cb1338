"""Power and precision of a planned study."""
