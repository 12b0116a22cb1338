"""What the data editor can do to a dataset, and what it shows of one."""
