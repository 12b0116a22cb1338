"""A cut-off as a yes-or-no rule: its source, tables and wording."""
