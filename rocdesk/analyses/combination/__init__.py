"""Do several markers do better together?"""
