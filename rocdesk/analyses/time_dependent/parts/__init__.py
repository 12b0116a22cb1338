"""The parts of a `time-dependent` result, beside the curves of one marker."""
