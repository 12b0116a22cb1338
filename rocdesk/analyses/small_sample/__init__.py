"""How accurate is a test that few subjects had?"""
