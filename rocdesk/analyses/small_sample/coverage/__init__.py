"""How often do the small-sample intervals cover the truth?"""
