"""The sampler of two mixtures under stochastic order."""
