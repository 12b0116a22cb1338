"""The manual's window and the guide."""
