"""Options, checks, tables and sentences of a Dirichlet process mixture."""
