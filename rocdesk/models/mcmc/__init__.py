"""The driver that runs every sampler, and its diagnostics."""
