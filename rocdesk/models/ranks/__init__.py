"""Methods that use only the order of the values: the empirical curve and its resampling."""
