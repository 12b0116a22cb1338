"""The ROC surface of three ordered classes."""
