"""Rules that call a subject positive: their accuracy, their optima and their usefulness."""
