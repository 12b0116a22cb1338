"""How many subjects do I need?"""
