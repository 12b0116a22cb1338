"""Two tests on the same subjects, modelled jointly."""
