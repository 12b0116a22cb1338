"""One column's summary and settings."""
