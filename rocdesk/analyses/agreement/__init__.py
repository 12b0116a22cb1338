"""Do two tests agree?"""
