"""ROC regression: accuracy as a function of covariates."""
