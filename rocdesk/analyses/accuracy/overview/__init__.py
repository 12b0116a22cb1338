"""`accuracy`: the one figure and the one table that a paper gives of its markers."""
