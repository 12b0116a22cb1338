"""Two yes/no tests against a reference standard."""
