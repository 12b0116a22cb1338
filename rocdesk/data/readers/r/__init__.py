"""R's .rds and .RData files."""
