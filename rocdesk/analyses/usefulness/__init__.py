"""Is the test useful in practice?"""
