"""Likelihood inference on the AUC in small samples."""
