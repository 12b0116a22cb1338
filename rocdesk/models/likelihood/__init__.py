"""Higher-order likelihood inference on the AUC, for small samples."""
