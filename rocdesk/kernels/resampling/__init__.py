"""The bootstrap and the Bayesian bootstrap of ROC curves."""
