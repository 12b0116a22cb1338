"""Mixtures of finite Polya trees, for one marker or two."""
