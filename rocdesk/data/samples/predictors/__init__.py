"""The predictors of a risk model: how each enters it, and the subjects who have them all."""
