"""From a table and the roles of its columns to a validated sample, one kind to a module."""
