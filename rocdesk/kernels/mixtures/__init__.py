"""Samplers of Dirichlet process mixtures, and curves from their draws."""
