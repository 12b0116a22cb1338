"""Which test is better?"""
