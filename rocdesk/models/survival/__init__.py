"""Time-dependent ROC curves for censored outcomes."""
