"""What all models share: curves, draws of distributions, the scale of a fit, and ties."""
