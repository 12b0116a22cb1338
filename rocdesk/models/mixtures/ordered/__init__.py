"""A mixture model whose curve cannot fall below the diagonal."""
