"""Two latent classes behind several yes/no tests."""
