"""Risk models: their fit, their performance in new subjects, and their use in decisions."""
