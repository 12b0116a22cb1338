"""Risk models: fitting them, and judging them."""
