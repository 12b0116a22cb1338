"""How well does a test order three stages of disease?"""
