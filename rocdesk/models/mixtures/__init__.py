"""Dirichlet process mixtures of normal distributions."""
