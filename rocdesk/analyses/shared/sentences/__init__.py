"""Manuscript sentences on methods that several questions use."""
