"""Finite Polya trees: on a line, in the plane, and with latent classes."""
