"""What the analyses of one marker in two groups, without covariates, share."""
