"""Compiling and caching kernels, and the arithmetic that they share."""
